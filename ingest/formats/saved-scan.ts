import { hasMagic } from '../bytes/reader'
import { TRANSFER_MAGIC } from '../transfer/header'
import type { Format, InputFile } from './format'

/** The file that `scan --export` writes, read in place of the packages that it describes. */
export const savedScan: Format<InputFile> = {
  name: 'rocm-health export',
  recognises: ({ head }) => hasMagic(head, TRANSFER_MAGIC),
  async read({ path }) {
    const scan = await (await import('../transfer/read')).readScan(path)
    return { ...scan, builds: scan.builds.map((build) => ({ ...build, isStated: true })) }
  },
}
