import { getHeapStatistics } from 'node:v8'
import { LRUCache } from 'lru-cache'
import { distinct, oncePer, sortedGroups, sum } from '../collections'
import { assessmentKey } from '../db/assessments'
import { publicationTime } from '../db/reader'
import type { StoredSnapshot } from '../db/releases'
import { JUDGED_ROLES, loadFacts } from '../db/snapshots'
import { loadStack } from '../db/stacks'
import type { Db } from '../db/store'
import { withDemangled } from '../demangle'
import { callersOf } from '../drift/callers'
import { compare, type Comparison } from '../drift/comparison'
import { exportsIn, libraryKey } from '../drift/drift'
import { newHomeOf, type ExportChange } from '../drift/exports/export-drift'
import { kernelDrift } from '../drift/kernels/kernel-drift'
import type { Pair } from '../drift/pair'
import { typeDrift } from '../drift/types/type-drift'
import { NotFoundError } from '../errors'
import type { Kernel } from '../facts'
import { baseName } from '../facts/cxx-names'
import { stackOf } from '../release/stack'
import type { KernelChange, SymbolChange, TypeChange } from '../resources'

/** One library of a comparison, by its key. */
export interface ChangesRequest {
  from: StoredSnapshot
  to: StoredSnapshot
  library: string
}

/** Without a library, it asks for all. */
export type SymbolsRequest = Omit<ChangesRequest, 'library'> & { library?: string | undefined }

const ORDER = ['removed', 'changed', 'added']
const KEPT_BYTES = Math.floor(getHeapStatistics().heap_size_limit / 4)
/** About what a row takes beside its names. */
const ROW_BYTES = 400

/** A list can have a million of these, so what else a kernel's change shows is worked out for a page at a time. */
export interface KernelRow extends Pick<KernelChange, 'change' | 'name' | 'aspects' | 'demangled'> {
  before: Kernel | null
  after: Kernel | null
}

type Row = SymbolChange | KernelRow | TypeChange
/** Null where the two sides cannot be compared. */
type Rows = Row[] | null

function bytesOf(row: Row): number {
  // A type's fields and paths are many small objects, which take more room than their text.
  return ROW_BYTES + ('view' in row ? 3 * JSON.stringify(row).length : row.name.length + (row.demangled?.length ?? 0))
}

/** A list is worked out once and then filtered and paged many times. */
const lists = oncePer<Db, LRUCache<string, { rows: Rows }, () => Promise<Rows>>>(
  () =>
    new LRUCache({
      maxSize: KEPT_BYTES,
      sizeCalculation: ({ rows }, key) => Math.min(KEPT_BYTES, ROW_BYTES + key.length + sum(rows ?? [], bytesOf)),
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context }) => ({ rows: await context() }),
    }),
)

/** A publication has both releases from their assessment. A server compares in a small process, which keeps only the lists. */
async function comparisonFor(db: Db, { from, to }: SymbolsRequest): Promise<Comparison> {
  if (!publicationTime()) {
    const [before, after] = await Promise.all([loadFacts(db, from, JUDGED_ROLES), loadFacts(db, to, JUDGED_ROLES)])
    return compare(stackOf(before), stackOf(after))
  }
  // Each list is asked for once.
  lists(db).forEach((_, done) => lists(db).delete(done))
  return compare(await loadStack(db, from, JUDGED_ROLES), await loadStack(db, to, JUDGED_ROLES))
}

async function cached<T extends Rows>(
  db: Db,
  request: SymbolsRequest,
  part: string,
  list: (comparison: Comparison) => Promise<T>,
): Promise<T> {
  const { from, to, library } = request
  const key = JSON.stringify([assessmentKey({ snapshot: to, baseline: from }), library, part])
  const context = async (): Promise<T> => list(await comparisonFor(db, request))
  return (await lists(db).fetch(key, { context }))?.rows as T
}

/** A publication keeps only the start of a long list, and demangles that itself. */
async function readable<T extends { name: string; demangled: string | null }>(rows: T[]): Promise<T[]> {
  return publicationTime() ? rows : withDemangled(rows)
}

function pairIn({ pairs }: Comparison, { library }: ChangesRequest): Pair {
  const pair = pairs.find((each) => libraryKey(each.after) === library)
  if (!pair) throw new NotFoundError(`The comparison has no library "${library}" on both sides`)
  return pair
}

function detailOf({ before, symbol }: ExportChange): string | null {
  const fields = before ? (['type', 'size', 'version'] as const).filter((field) => before[field] !== symbol[field]) : []
  return fields.map((field) => `${field} ${before?.[field] ?? 'none'} → ${symbol[field] ?? 'none'}`).join(', ') || null
}

/** Removals first, and noise last. */
export function symbolChanges(db: Db, request: SymbolsRequest): Promise<SymbolChange[]> {
  const { library } = request
  return cached(db, request, 'symbols', (comparison) => {
    const wanted = exportsIn(comparison).filter(({ member }) => library === undefined || libraryKey(member) === library)
    if (library !== undefined && wanted.length === 0)
      throw new NotFoundError(`The comparison has no library "${library}" that was compared, added or removed`)
    const rows = wanted.flatMap(({ member, changes }) =>
      (changes() ?? []).map((each) => {
        const { name, version, type, binding } = each.symbol
        const facts = { name, version, type, binding, noise: each.noise, detail: detailOf(each) }
        const movedTo = newHomeOf(each, member, comparison.after)?.name ?? null
        return { change: each.change, library: member.name, ...facts, movedTo, demangled: null }
      }),
    )
    const rank = ({ noise, change }: (typeof rows)[number]): number =>
      (noise ? ORDER.length : 0) + ORDER.indexOf(change)
    return readable(rows.sort((a, b) => rank(a) - rank(b)))
  })
}

export function kernelChanges(db: Db, request: ChangesRequest, processor: string): Promise<KernelRow[]> {
  return cached(db, request, `kernels ${processor}`, async (comparison) => {
    const { code, kernels } = pairIn(comparison, request)
    if (!code) return []
    const { added, removed, changed } =
      kernels().find((each) => each.processor === processor) ??
      kernelDrift(code.before, code.after, processor, code.kernelsKnown)
    const none: KernelRow['aspects'] = []
    const rowOf = (
      change: KernelRow['change'],
      before: Kernel | null,
      after: Kernel | null,
      aspects = none,
    ): KernelRow => ({ change, name: (after ?? before)?.name ?? '', aspects, before, after, demangled: null })
    return readable(
      changed
        .map(({ before, after, aspects }) => rowOf('changed', before, after, aspects))
        .concat(
          removed.map((kernel) => rowOf('removed', kernel, null)),
          added.map((kernel) => rowOf('added', null, kernel)),
        ),
    )
  })
}

export function kernelChangeOf({ before, after, demangled, ...row }: KernelRow): KernelChange {
  const facts = ({ name, ...rest }: Kernel): KernelChange['before'] => rest
  return {
    ...row,
    before: before && facts(before),
    after: after && facts(after),
    family: baseName(row.name),
    demangled,
  }
}

/** Breaks first. Null where a side lacks the library's headers. */
export function typeChangesIn(pair: Pair, comparison: Comparison): TypeChange[] | null {
  const changes = typeDrift(comparison, pair)
  if (!changes) return null
  const symbols = distinct(changes.flatMap(({ reachedBy }) => reachedBy.map(({ symbol }) => symbol)))
  const callers = callersOf(comparison, pair, symbols)
  const importersOf = (symbol: string): TypeChange['reachedBy'][number]['importers'] =>
    sortedGroups(
      callers.filter(({ names }) => names.includes(symbol)),
      ({ consumer }) => consumer.build.name,
    ).map(([name, [{ consumer }]]) => ({
      package: name,
      side: comparison.after.builds.includes(consumer.build) ? 'to' : 'from',
    }))
  const importers = new Map(symbols.map((symbol) => [symbol, importersOf(symbol)]))
  return changes.map(({ breakage, sourceWitness, ...change }) => ({
    ...change,
    witness: change.witness.length > 0 ? change.witness : sourceWitness,
    reachedBy: change.reachedBy.map((reach) => ({ ...reach, importers: importers.get(reach.symbol) ?? [] })),
  }))
}

export function typeChanges(db: Db, request: ChangesRequest): Promise<TypeChange[] | null> {
  return cached(db, request, 'types', async (comparison) => typeChangesIn(pairIn(comparison, request), comparison))
}
