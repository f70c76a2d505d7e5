import { contentHash } from '@/lib/facts/fact-set'
import type { KeptIndex } from '@/lib/facts/source-index'
import { IndexNames, type IndexTraits } from '../excerpt'
import type { IndexEntry } from '../index-entry'
import type { PackageFilter } from '../selection'
import type { DownloadRequest } from './download'
import type { Repository } from './repository'

/** Reads one list of packages. It is the reader that says which of them are wanted. */
export type IndexReader = (
  file: string,
  parse: (path: string, wants: PackageFilter) => Promise<IndexEntry[]>,
  expected?: DownloadRequest['expected'],
) => Promise<IndexEntry[]>

/** Learns the names of each file as it is read for the selection, and so saves reading it for them alone. */
export class Survey {
  private readonly names = new IndexNames()
  private readonly files: { read: Parameters<IndexReader>; isFresh: boolean }[] = []

  constructor(private readonly repository: Repository) {}

  private noting(wants: PackageFilter): PackageFilter {
    return (name, source, listed) => {
      if (listed) this.names.add(name, source, listed)
      return wants(name, source, listed)
    }
  }

  around(readIndex: IndexReader): IndexReader {
    return async (...read) => {
      const [file, parse, expected] = read
      let isFresh = false
      const noted: typeof parse = (path, wants) => {
        isFresh = true
        return parse(path, this.noting(wants))
      }
      const entries = await readIndex(file, noted, expected)
      this.files.push({ read, isFresh })
      return entries
    }
  }

  private async reread([file, parse, expected]: Parameters<IndexReader>, visit: PackageFilter): Promise<void> {
    await this.repository.reread(file, (path) => parse(path, visit), expected)
  }

  kept(traits: IndexTraits, entries: IndexEntry[]): Promise<KeptIndex> {
    const key = `excerpt of ${contentHash(JSON.stringify([traits, this.files.map(({ read: [file] }) => file)]))}`
    const hasChanged = this.files.some(({ isFresh }) => isFresh)
    return this.repository.summary(key, hasChanged, async () => {
      const nothing = this.noting(() => false)
      for (const { read, isFresh } of this.files) if (!isFresh) await this.reread(read, nothing)
      return this.names.excerpt(traits, entries, async (visit) => {
        for (const { read } of this.files)
          await this.reread(read, (name, _, listed) => {
            if (listed) visit(name, listed)
            return false
          })
      })
    })
  }
}
