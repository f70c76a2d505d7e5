import pLimit from 'p-limit'
import { sortedDistinct } from '../../collections'
import { findDistro } from '../../db/distros'
import { findRelease, releasePlaces, releasesAt } from '../../db/releases'
import type { StoredRelease, StoredSnapshot } from '../../db/releases'
import { recentSteps } from '../../db/selection'
import type { Db, Store } from '../../db/store'
import type { Axis, LibraryDrift, Step } from '../../resources'
import { driftFor, findingsFor } from '../../use-cases/assess'
import type { Finding } from '../../verdict/findings'
import { snapshotJson } from '../releases'
import { keptPerSnapshot } from './kept'
import { outlineOf, type HeldComponent, type Outline } from './outline'

export const USUAL_STEPS = 40
export const MOST_STEPS = 200

export interface AxisQuery {
  distro: string
  release?: string | undefined
  last: number
}

/** A snapshot, and the one that it is compared with. */
export interface Sides {
  label: string
  snapshot: StoredSnapshot
  baseline: StoredSnapshot | null
}

export interface DescribedStep extends Sides {
  outline: Outline
  /** The baseline's. */
  before: Outline | null
  json: Step
}

export interface JudgedStep extends DescribedStep {
  drift: LibraryDrift[]
  findings: Finding[]
}

export interface Span {
  total: number
  sides: Sides[]
}

export function sidesOf({ name, current, previous }: StoredRelease): Sides {
  return { label: name, snapshot: current, baseline: previous }
}

/** The last releases of a distro, or those that lead up to one. An overlay is no step among them. */
export async function releaseSpan(db: Db, distroName: string, last: number, upTo?: StoredRelease): Promise<Span> {
  const distro = await findDistro(db, distroName)
  if (upTo?.base) return { total: 1, sides: [sidesOf(upTo)] }
  const places = (await releasePlaces(db, distro)).filter(
    ({ position, base }) => base === null && position <= (upTo?.position ?? Infinity),
  )
  return { total: places.length, sides: (await releasesAt(db, distro, places.slice(-last))).map(sidesOf) }
}

export async function snapshotSpan(db: Db, release: StoredRelease, last: number): Promise<Span> {
  const { total, steps } = await recentSteps(db, release, last)
  const labelOf = ({ createdAt, id }: StoredSnapshot): string => `${createdAt.toISOString().slice(0, 10)} @${id}`
  return { total, sides: steps.map((step) => ({ ...step, label: labelOf(step.snapshot) })) }
}

function onlyIn(side: HeldComponent | undefined, other: HeldComponent | undefined): HeldComponent['packages'] {
  return side?.packages.filter(({ id }) => !other?.builds.includes(id)) ?? []
}

function uploadsBetween(before: Outline, after: Outline): Step['uploads'] {
  return sortedDistinct([...before.components.keys(), ...after.components.keys()]).flatMap((component) => {
    const from = before.components.get(component)
    const to = after.components.get(component)
    const isKnown = (from || before.holdsAllPackages) && (to || after.holdsAllPackages)
    const hasChanged = isKnown && from?.builds.join() !== to?.builds.join()
    if (!hasChanged) return []
    const went = onlyIn(from, to)
    const came = onlyIn(to, from)
    // A package that stayed as it was, such as a leftover, names no upload.
    const versionOf = (side: HeldComponent | undefined, [changed]: HeldComponent['packages']): string | null =>
      changed?.version ?? side?.version ?? null
    const removed = to && came.length === 0 ? went.map(({ name }) => name) : []
    return { component, from: versionOf(from, went), to: versionOf(to, came), removed }
  })
}

export async function described(store: Store, sides: Sides): Promise<DescribedStep> {
  const { label, snapshot, baseline } = sides
  const outline = await outlineOf(store, snapshot)
  const before = baseline && (await outlineOf(store, baseline))
  const json = {
    label,
    snapshot: snapshotJson(snapshot),
    baseline: baseline && snapshotJson(baseline),
    unreadable: outline.unreadable,
    rocmVersions: outline.rocmVersions,
    uploads: before ? uploadsBetween(before, outline) : [],
  }
  return { ...sides, outline, before, json }
}

const assessmentOf = keptPerSnapshot(async (store, sides: Sides) => {
  const { findings } = await findingsFor(store, sides)
  return {
    drift: await driftFor(store, sides),
    // Other lists can hold megabytes of kernel names, and no picture reads them.
    findings: findings.map((finding) => ({
      ...finding,
      details: [],
      symbols: ['symbol-removed', 'object-size-changed'].includes(finding.check) ? finding.symbols : [],
    })),
  }
})

/** Few steps are worked out at once, so that a long history does not fill the queues that other readers wait in. */
function judged(store: Store, sides: Sides[]): Promise<JudgedStep[]> {
  const inTurn = pLimit(2)
  const judge = async (each: Sides): Promise<JudgedStep> => ({
    ...(await described(store, each)),
    ...(await assessmentOf(store, each)),
  })
  return Promise.all(sides.map((each) => inTurn(judge, each)))
}

/** The columns of a picture. A distro of one release is a rolling one, whose history lies in its snapshots. */
export async function axisOf(store: Store, query: AxisQuery): Promise<{ axis: Axis; steps: JudgedStep[] }> {
  const { db } = store
  const { distro, last } = query
  const releases = await releaseSpan(db, distro, last)
  const release = query.release ?? (releases.total === 1 ? releases.sides[0]?.label : undefined) ?? null
  const span = release === null ? releases : await snapshotSpan(db, await findRelease(db, distro, release), last)
  const steps = await judged(store, span.sides)
  return { axis: { distro, release, total: span.total, steps: steps.map(({ json }) => json) }, steps }
}
