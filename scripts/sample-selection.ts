import { bySize, DEFAULT_APPLICATION_SIZE, dependents, withRocmNames, type Parse } from '@/ingest/sources/applications'
import { IndexNames, type IndexTraits } from '@/ingest/sources/excerpt'
import type { KeptIndex } from '@/lib/facts/source-index'
import type { IndexEntry } from '@/ingest/sources/index-entry'
import { candidateFilter, DEFAULT, newestOfEach, packageFilter, type Listed } from '@/ingest/sources/selection'
import type { Revision } from '@/ingest/sources/source'
import type { Oversized } from '@/lib/facts/schema'

/** A release whose packages have been downloaded. */
export interface Downloaded {
  distro: string
  release: string
  files: string[]
  oversized: Oversized[]
  complete: boolean
  index: KeptIndex
}

/** What a source with `applications: true`, and no other setting, takes from an index. */
export async function selectedFrom(
  parse: Parse,
  compare: (a: Revision, b: Revision) => number,
): Promise<{ entries: IndexEntry[]; oversized: Oversized[] }> {
  const { entries, rocmNames } = await withRocmNames(parse, packageFilter([DEFAULT], []))
  const applications = await dependents(parse, new Set(rocmNames), candidateFilter([DEFAULT], []), compare)
  const { taken, oversized } = bySize(newestOfEach(applications, compare), DEFAULT_APPLICATION_SIZE)
  return { entries: [...newestOfEach(entries, compare), ...taken], oversized }
}

/** What a pull keeps of an index from which it takes `entries`. */
export async function keptOf(parse: Parse, traits: IndexTraits, entries: IndexEntry[]): Promise<KeptIndex> {
  const names = new IndexNames()
  const visitAll = async (visit: (name: string, listed: Listed, source?: string | null) => void): Promise<void> => {
    await parse((name, source, listed) => {
      if (listed) visit(name, listed, source)
      return false
    })
  }
  await visitAll((name, listed, source) => names.add(name, source, listed))
  return names.excerpt(traits, entries, visitAll)
}
