import { basename } from 'node:path'
import { inputFault } from '../../../located'
import type { Disk } from '../disk'
import { condaReceipts, wheelReceipts } from './environments'
import type { Owner, Receipts } from './owner'
import { rpmReceipts } from './rpm'
import { dpkgReceipts, pacmanReceipts } from './system'

/** Of two that list a file, the first owns it. */
export const MANAGERS: Record<Owner['manager'], Receipts> = {
  conda: condaReceipts,
  pip: wheelReceipts,
  dpkg: dpkgReceipts,
  pacman: pacmanReceipts,
  rpm: rpmReceipts,
}

const RECORDS =
  /^var\/lib\/(dpkg\/(status|info\/[^/]+\.list)|pacman\/local\/[^/]+\/(desc|files))$|(^|\/)(rpmdb\.sqlite|conda-meta\/[^/]+\.json|[^/]+\.dist-info\/(RECORD|METADATA))$/

/** Whether the readers here may open a file. */
export function isPackageRecord(path: string): boolean {
  return RECORDS.test(path)
}

export interface Owners {
  byPath: Map<string, Owner>
  /** A sentence for each manager whose records are damaged. */
  unread: string[]
}

/** The packages that own some files, from the managers' own records. No manager is run. */
export function ownersOf(disk: Disk, paths: string[]): Owners {
  const owners: Owners = { byPath: new Map(), unread: [] }
  const wanted = new Set(paths)
  const names = new Set(paths.map((path) => basename(path)))
  const mentions = (text: string | Buffer): boolean => [...names].some((name) => text.includes(name))
  for (const [manager, receipts] of Object.entries(MANAGERS)) {
    if (owners.byPath.size === wanted.size) break
    try {
      for (const { files, owner } of receipts(disk, paths, mentions)) {
        // A manager may know the file by a path with a link in it, as /lib is. A link to it is not the file.
        for (const file of files.filter((each) => names.has(basename(each)))) {
          const path = `${disk.folder(file.slice(0, -basename(file).length))}/${basename(file)}`
          if (wanted.has(path) && !owners.byPath.has(path)) owners.byPath.set(path, owner())
        }
      }
    } catch (error) {
      owners.unread.push(`Which files ${manager} installed, since its records cannot be read: ${inputFault(error)}.`)
    }
  }
  return owners
}
