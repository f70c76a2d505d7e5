import { findSpelled, isIndexing, searchNames, type NameRow } from '../db/search'
import type { Database } from '../db/store'
import type { SearchResult } from '../resources'
import { findGpus } from '../rocm/gpus'
import { errorsIn, readSearch } from '../search-text'
import { listComponents, matchingComponents } from './components'
import { libraryHits } from './library-hits'
import { symbolHits } from './symbols'
import { typeHits } from './type-hits'

const FIRST_HITS = 10

/** One name gets its near matches too. Several errors get exactly what they name. */
export async function search(db: Database, text: string): Promise<SearchResult> {
  const sought = readSearch(text)
  const errors = errorsIn(text)
  const isLog = errors.length > 1
  const named: (NameRow | null)[] = []
  for (const { name, library } of errors) named.push(library ? null : await findSpelled(db, name))
  const libraries: SearchResult['libraries'] = []
  for (const each of isLog ? errors : [sought]) libraries.push(...(await libraryHits(db, each)))
  const [components, names, types, indexing] = await Promise.all([
    listComponents(db),
    isLog ? [] : searchNames(db, text, [], FIRST_HITS + 1),
    typeHits(db, sought.name),
    isIndexing(db),
  ])
  const exact = new Map(named.flatMap((row) => (row ? [[row.id, row]] : [])))
  return {
    sought,
    errors: errors.map((error, at) => ({ ...error, symbol: named[at]?.name ?? null })),
    libraries,
    components: matchingComponents(components, sought.name),
    targets: findGpus(sought.name),
    symbols: await symbolHits(db, isLog ? [...exact.values()] : names.slice(0, FIRST_HITS)),
    moreSymbols: names.length > FIRST_HITS,
    types: types.slice(0, FIRST_HITS),
    moreTypes: types.length > FIRST_HITS,
    indexing,
  }
}
