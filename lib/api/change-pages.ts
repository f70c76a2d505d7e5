import { processorOf } from '../rocm/targets'
import type { Db } from '../db/store'
import { changeFilter } from '../matching/filters'
import type { KernelChange, Page, SymbolChange, TypeChange } from '../resources'
import { nameMatcher } from '../search-text'
import {
  kernelChangeOf,
  type KernelRow,
  kernelChanges,
  symbolChanges,
  typeChanges,
  type ChangesRequest,
  type SymbolsRequest,
} from '../views/changes'
import { pageOfSnapshots, type PageQuery } from './paging'

interface ChangesQuery extends ChangesRequest, PageQuery {
  change?: SymbolChange['change'] | undefined
  q?: string | undefined
}

export type SymbolChangesQuery = Omit<ChangesQuery, 'library'> & SymbolsRequest & { noise?: boolean | undefined }
export type KernelChangesQuery = ChangesQuery & { target: string }
export type TypeChangesQuery = Omit<ChangesQuery, 'change'> & {
  breaks?: boolean | undefined
  kind?: TypeChange['kind'] | undefined
}
export type ChangePage<T> = Page<T> & { total: number }
export type TypeChangePage = ChangePage<TypeChange> & { compared: boolean }

function pageOfChanges<T extends SymbolChange | KernelRow>(rows: T[], query: SymbolChangesQuery): ChangePage<T> {
  return pageOfSnapshots(rows, query, [query.from, query.to], changeFilter(query))
}

export async function symbolChangePage(db: Db, query: SymbolChangesQuery): Promise<ChangePage<SymbolChange>> {
  return pageOfChanges(await symbolChanges(db, query), query)
}

export async function kernelChangePage(db: Db, query: KernelChangesQuery): Promise<ChangePage<KernelChange>> {
  const page = pageOfChanges(await kernelChanges(db, query, processorOf(query.target)), query)
  return { ...page, items: page.items.map(kernelChangeOf) }
}

export async function typeChangePage(db: Db, query: TypeChangesQuery): Promise<TypeChangePage> {
  const changes = await typeChanges(db, query)
  const matches = nameMatcher(query.q)
  const isWanted = ({ name, breaks, kind }: TypeChange): boolean =>
    (query.breaks ?? breaks) === breaks && (query.kind ?? kind) === kind && matches({ name, demangled: null })
  return { ...pageOfSnapshots(changes ?? [], query, [query.from, query.to], isWanted), compared: changes !== null }
}
