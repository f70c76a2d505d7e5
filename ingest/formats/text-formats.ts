import type { Format, InputFile, InputFolder } from './format'

export const textFileFormats: Format<InputFile>[] = []

export const textFolderFormats: Format<InputFolder>[] = []
