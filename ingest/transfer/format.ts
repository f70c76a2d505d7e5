import { hasMagic } from '../binary/reader'
import type { Format, InputFile } from '../formats/format'

export const EXPORT_VERSION = 1
export const EXPORT_MAGIC = 'rocm-health export '

/** The file that `scan --export` writes, read in place of the packages that it describes. */
export const scanExport: Format<InputFile> = {
  name: 'rocm-health export',
  recognises: ({ head }) => hasMagic(head, EXPORT_MAGIC),
  read: async ({ path }) => (await import('./read')).readScan(path),
}
