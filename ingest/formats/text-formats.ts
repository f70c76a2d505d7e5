import type { Format, InputFile, InputFolder } from './format'
import { solusFolder, solusLoneFile } from './solus'

export const textFileFormats: Format<InputFile>[] = [solusLoneFile]

export const textFolderFormats: Format<InputFolder>[] = [solusFolder]
