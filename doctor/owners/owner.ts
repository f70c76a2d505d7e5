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
}

/** The receipts that could list the paths. Only a text for which `mentions` holds is worth taking apart. */
export type Receipts = (disk: Disk, paths: string[], mentions: (text: string | Buffer) => boolean) => Iterable<Receipt>
