import { stat } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import type { Contents, Unreadable } from '@/lib/facts'
import { groupBy, once } from '@/lib/collections'
import { entryOnDisk, type LinkEntry } from '../archives/entry'
import { Reader, withFileReader } from '../bytes/reader'
import { hashOfFiles } from './inputs'
import { LimitError } from '../limits'
import { inputFault } from '../located'
import { bareBinary } from './bare-binary'
import { holdsBinaries, type PackageInfo, partlyRead, readPackage, type Visit } from './package-format'

/** Stands for content that is not read. It is not empty, or a linker script would count as a damaged library. */
const SOME_TEXT = Reader.ofBuffer(Buffer.from('\n'))

/** The loose files below a folder, such as /opt/rocm. If there is a binary among them, together they are one build. */
export class Tree {
  /** Those whose content is read, relative to the folder. */
  readonly files: string[] = []
  /** Files and empty folders of which only the name and the size count. A folder's ends in a slash. */
  readonly others: string[] = []
  readonly links: LinkEntry[] = []
  holdsBinaries = false
  readonly name: string
  /** A file that has gone since the walk takes no room. */
  private readonly sizesOfOthers = once(() =>
    Promise.all(
      this.others.map(async (path) =>
        path.endsWith('/') ? 0 : ((await stat(join(this.root, path)).catch(() => null))?.size ?? 0),
      ),
    ),
  )
  readonly hash = once(async () => {
    const statuses = await Promise.all(this.files.map((path) => stat(join(this.root, path), { bigint: true })))
    const modes = statuses.map(({ mode }) => (mode & 0o111n ? 0o100 : 0))
    const byInode = groupBy(statuses.entries(), ([, { dev, ino }]) => `${dev}:${ino}`)
    const hardLinks = [...byInode.values()].filter(({ length }) => length > 1).map((same) => same.map(([at]) => at))
    const outline = [this.name, this.links, this.others, await this.sizesOfOthers(), modes, ...hardLinks]
    return hashOfFiles(JSON.stringify(outline), this.root, this.files)
  })

  constructor(private readonly root: string) {
    this.name = basename(resolve(root))
  }

  async read(progress: (message: string) => void): Promise<Partial<Contents>> {
    const unreadable: Unreadable[] = []
    const { build } = await readPackage((visit) => this.unpack(visit, unreadable), progress)
    if (!holdsBinaries(build)) {
      return { unreadable: [...unreadable, ...build.defects.map(({ path, cause }) => this.unreadable(path, cause))] }
    }
    return partlyRead(build, await this.hash(), unreadable)
  }

  /** A damaged library is added to `unreadable`, as a bad package in the folder would be. */
  async unpack(visit: Visit, unreadable: Unreadable[]): Promise<PackageInfo> {
    const firstPaths = new Map<string, string>()
    for (const path of this.files) {
      try {
        const { dev, ino, mode } = await stat(join(this.root, path), { bigint: true })
        const target = firstPaths.get(`${dev}:${ino}`)
        if (target) await visit({ kind: 'link', path, target })
        else await withFileReader(join(this.root, path), (file) => visit(entryOnDisk(path, file, Number(mode))))
        firstPaths.set(`${dev}:${ino}`, target ?? path)
      } catch (error) {
        if (error instanceof LimitError) throw error
        unreadable.push(this.unreadable(path, inputFault(error)))
      }
    }
    const sizes = await this.sizesOfOthers()
    for (const [at, path] of this.others.entries()) {
      if (path.endsWith('/')) await visit({ kind: 'other', path: path.slice(0, -1) })
      else await visit({ ...entryOnDisk(path, SOME_TEXT), trueSize: sizes[at] })
    }
    for (const link of this.links) await visit(link)
    return { format: 'folder', name: this.name, version: '', namedByFile: true }
  }

  private unreadable(path: string, cause: string): Unreadable {
    return { name: bareBinary.nameOfFile(basename(path)) || basename(path), file: join(this.root, path), cause }
  }
}
