import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { join, posix } from 'node:path'
import type { ImageFile } from '../image/file-facts'
import { inputFault } from '../../located'
import { sortedDistinct } from '@/lib/collections'
import { MOST_LINKS, parentOf } from '@/lib/release/installing/file-system'

/** A file or folder of this machine, and the path at which a disk shows it. */
export interface Mount {
  host: string
  at: string
}

export type Status = Pick<Stats, 'isFile' | 'isDirectory' | 'isSymbolicLink' | 'mode'> & {
  /** For a file of an image, which cannot be opened: what was read of it. */
  inImage?: ImageFile | undefined
}

/** Where the mounts come from. None of these follows a link. */
export interface Volume {
  status(path: string): Status | undefined
  target(link: string): string
  names(folder: string): string[]
  bytes(file: string): Buffer
}

const HOST: Volume = {
  status: (path) => lstatSync(path, { throwIfNoEntry: false }),
  target: (link) => readlinkSync(link),
  names: (folder) => readdirSync(folder),
  bytes: (file) => readFileSync(file),
}

export interface Item {
  /** With no link in it. */
  path: string
  host: string
  stats: Status
}

/**
 * The files of an installed system, read only. Paths have no leading slash, as in a release. Links are followed here and
 * not by the kernel, so an absolute one stays within the mounts.
 */
export class Disk {
  /** The target of each link that was followed. */
  readonly links = new Map<string, string>()
  /** Why a file or folder that is there could not be read. */
  readonly refused = new Map<string, string>()
  private readonly known = new Map<string, Status | undefined>()

  constructor(
    private readonly mounts: Mount[],
    private readonly volume: Volume = HOST,
  ) {}

  /** The first mount that has a path decides what it is. */
  mount(mount: Mount): void {
    if (!this.mounts.some(({ host, at }) => host === mount.host && at === mount.at)) this.mounts.push(mount)
  }

  /** What a path leads to, or null if that is nothing. */
  find(path: string): Item | null {
    const ahead = path.split('/').reverse()
    let here = ''
    let followed = 0
    for (let step = ahead.pop(); step !== undefined; step = ahead.pop()) {
      if (step === '' || step === '.') continue
      const next = step === '..' ? parentOf(here) : posix.join(here, step)
      const [item] = this.itemsAt(next)
      if (item?.stats.isSymbolicLink()) {
        if (++followed > MOST_LINKS) return null
        const target = this.volume.target(item.host)
        this.links.set(next, target)
        if (target.startsWith('/')) here = ''
        ahead.push(...target.split('/').reverse())
      } else if (item || this.mounts.some(({ at }) => isBelow(at, next))) here = next
      else return null
    }
    return this.itemsAt(here)[0] ?? null
  }

  /** Only a regular file, since reading a pipe or a device may never end. */
  file(path: string): Item | null {
    const item = this.find(path)
    return item?.stats.isFile() ? item : null
  }

  folder(path: string): string | null {
    const item = this.find(path)
    return item?.stats.isDirectory() ? item.path : null
  }

  /** The paths of a folder's entries whose names match, sorted. */
  list(path: string, pattern: RegExp = /^/): string[] {
    const folder = this.folder(path)
    if (folder === null) return []
    const names = this.itemsAt(folder).flatMap(
      ({ host, stats }) => (stats.isDirectory() && this.attempt(folder, () => this.volume.names(host))) || [],
    )
    return sortedDistinct(names.filter((name) => pattern.test(name))).map((name) => posix.join(folder, name))
  }

  bytes(path: string): Buffer | undefined {
    const item = this.file(path)
    return item ? this.attempt(item.path, () => this.volume.bytes(item.host)) : undefined
  }

  /** Empty where there is no such file. */
  text(path: string): string {
    return new TextDecoder().decode(this.bytes(path)).replaceAll('\r\n', '\n')
  }

  private itemsAt(path: string): Item[] {
    return this.mounts.flatMap((mount) => this.itemIn(mount, path) ?? [])
  }

  private itemIn(mount: Mount, path: string): Item | undefined {
    if (!isBelow(path, mount.at)) return undefined
    if (path !== mount.at && !this.itemIn(mount, parentOf(path))?.stats.isDirectory()) return undefined
    const host = join(mount.host, path.slice(mount.at.length))
    if (!this.known.has(host)) {
      const look = (): Status | undefined => this.volume.status(host)
      this.known.set(host, host.includes('\0') ? undefined : this.attempt(parentOf(path), look))
    }
    const stats = this.known.get(host)
    return stats && { path, host, stats }
  }

  private attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read()
    } catch (error) {
      this.refused.set(path, inputFault(error))
      return undefined
    }
  }
}

export function isBelow(path: string, folder: string): boolean {
  return folder === '' || `${path}/`.startsWith(`${folder}/`)
}

export function thisMachine(): Disk {
  return new Disk([{ host: '/', at: '' }])
}
