import { sum } from '../collections'
import { candidateKeys } from '../db/candidates'
import { listReleases, type StoredRelease } from '../db/releases'
import { anySymbolName } from '../db/search'
import { verdictOf } from '../db/selection'
import { sourceRows } from '../db/sources'
import { loadStack } from '../db/stacks'
import type { Store } from '../db/store'
import { anyTypeName } from '../db/type-search'
import { lastReadyDistro } from '../db/verdict-log'
import { allCode, targetsOf } from '../release/gpu-code'
import type { LibraryDrift } from '../resources'
import { processorsIn } from '../rocm/runs-on'
import { driftFor, findingsFor } from '../use-cases/assess'

/** Names that the stored data has, which fit together. Each has a stand-in for where the data has none. */
const STAND_INS = {
  distro: 'debian',
  release: 'sid',
  from: 'debian/trixie',
  to: 'debian/sid',
  library: 'librocblas4:x86_64:usr/lib/x86_64-linux-gnu/librocblas.so.4.4',
  package: 'librocblas4',
  component: 'rocblas',
  target: 'gfx1100',
  finding: 'target-lost:rocblas:x86_64:librocblas',
  candidate: 'id-of-an-upload',
  // Only who has a table's link may read it, so no stored one is given away.
  table: 'id-of-a-table',
  symbol: 'hipMalloc',
  type: 'hipDeviceProp_t',
  source: 'debian-sid',
  waiver: 1,
  readyDistro: 'debian',
}
export type Examples = typeof STAND_INS

function kernelChanges(row: NonNullable<LibraryDrift['targets']>[number]): number {
  return row.kernelsAdded + row.kernelsRemoved + row.kernelsChanged
}

/** How many of a library's three lists of changes have something to show. */
function interest({ exports, types, targets }: LibraryDrift): number {
  return sum(
    [exports?.removed || exports?.added, types?.breaking || types?.harmless, targets?.some(kernelChanges)],
    (each) => Number(Boolean(each)),
  )
}

async function examplesIn(store: Store, release: StoredRelease): Promise<Partial<Examples>> {
  const { distro, name, current, previous: baseline } = release
  const [stack, { findings }, drift] = await Promise.all([
    loadStack(store.db, current),
    findingsFor(store, verdictOf(release)),
    driftFor(store, { snapshot: current, baseline: baseline ?? current }),
  ])
  const [library] = drift.filter(({ status }) => status === 'compared').sort((a, b) => interest(b) - interest(a))
  return {
    distro,
    release: name,
    from: `${distro}/${baseline?.release ?? name}`,
    to: `${distro}/${name}`,
    library: library?.key,
    package: library?.after?.package ?? stack.builds[0]?.name,
    component: library?.component ?? stack.builds[0]?.component,
    target: library?.targets?.find(kernelChanges)?.target ?? processorsIn(targetsOf(stack.members.flatMap(allCode)))[0],
    finding: (findings.find(({ symbols }) => symbols.length > 0) ?? findings[0])?.id,
  }
}

/** The newest release that has a baseline and a finding, or else the nearest to that. */
async function richestRelease(store: Store): Promise<StoredRelease | undefined> {
  const releases = (await listReleases(store.db)).toSorted(
    (a, b) => Number(b.previous !== null) - Number(a.previous !== null) || b.current.id - a.current.id,
  )
  for (const release of releases) {
    const { findings } = await findingsFor(store, verdictOf(release))
    if (findings.length > 0) return release
  }
  return releases[0]
}

export async function examplesOf(store: Store): Promise<Examples> {
  const { db } = store
  const release = await richestRelease(store)
  const found: Partial<Examples> = {
    ...(release && (await examplesIn(store, release))),
    candidate: release && (await candidateKeys(db, release, { take: 1 }))[0]?.key,
    symbol: await anySymbolName(db),
    type: await anyTypeName(db),
    source: (await sourceRows(db))[0]?.name,
    readyDistro: (await lastReadyDistro(db)) ?? release?.distro,
  }
  return { ...STAND_INS, ...Object.fromEntries(Object.entries(found).filter(([, value]) => value !== undefined)) }
}
