import { bareBinary } from './bare-binary'
import { changes } from './changes'
import { conda } from './conda'
import { deb } from './deb'
import { eopkg } from './eopkg'
import type { Format, InputFile, InputFolder } from './format'
import { imageArchive, imageFolder } from './image'
import { asFormat, type PackageFormat } from './package-format'
import { rpm } from './rpm'
import { savedScan } from './saved-scan'
import { tarball, zip } from './tarball'
import { textFileFormats, textFolderFormats } from './text-formats'
import { wheel } from './wheel'

export const packageFormats: PackageFormat[] = [deb, rpm, eopkg, conda, wheel, tarball, zip, bareBinary]

/** The first that recognises an input reads it. */
export const fileFormats: Format<InputFile>[] = [
  savedScan,
  imageArchive,
  changes,
  ...packageFormats.map(asFormat),
  ...textFileFormats,
]

export const folderFormats: Format<InputFolder>[] = [imageFolder, ...textFolderFormats]

export async function firstRecognising<I, F extends { recognises(input: I): boolean | Promise<boolean> }>(
  formats: F[],
  input: I,
): Promise<F | null> {
  for (const format of formats) if (await format.recognises(input)) return format
  return null
}

/** The name of the package in a file that cannot be read, as far as the file's name tells. */
export function packageNameOfFile(fileName: string): string {
  const plain = fileName.replace(/(?<!\.tar)\.(gz|xz|zst|bz2)$/, '')
  return packageFormats.map((format) => format.nameOfFile(plain)).find(Boolean) ?? fileName
}
