import type { PackageInfo } from '../../package-format'
import type { Disk } from '../disk'

export interface Owner {
  name: string
  version: string
  manager: 'dpkg' | 'rpm' | 'pacman' | 'conda' | 'pip'
}

/** One installed package, as its manager recorded it. */
interface Receipt {
  files: string[]
  owner(): Owner
  /** What is recorded of its manifest. Null for one that was removed, and left its configuration behind. */
  info(): PackageInfo | null
}

/** The receipts that could list the paths. Only a text for which `mentions` holds is worth taking apart. */
export type Receipts = (disk: Disk, paths: string[], mentions: (text: string | Buffer) => boolean) => Iterable<Receipt>
