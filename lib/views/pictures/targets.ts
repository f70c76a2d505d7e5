import { sonameStem } from '../../rocm/components'
import { isShipped, isUnserved, type CoverageState } from '../../release/coverage/coverage'
import { gpuOf } from '../../rocm/gpus'
import { bestCode, processorsIn } from '../../rocm/runs-on'
import { sortedTargets } from '../../rocm/targets'
import { groupBy } from '../../collections'
import { listReleases } from '../../db/releases'
import type { Store } from '../../db/store'
import type { LibraryDrift, SideBySide, TargetCell, TargetRow, TargetsPicture } from '../../resources'
import { coverageIn, type LibraryCoverage } from './outline'
import { axisOf, described, sidesOf, type AxisQuery, type DescribedStep } from './steps'

export type PictureQuery = AxisQuery & { component?: string | undefined }

export function ofComponent<T extends { component: string }>(items: T[], component: string | undefined): T[] {
  return items.filter((item) => !component || item.component === component)
}

/** An old soname that goes after a transition leaves its successor behind. */
export function isGoneForGood({ status, before, architecture }: LibraryDrift, all: LibraryDrift[]): boolean {
  const stem = sonameStem(before?.library ?? '')
  return (
    status === 'removed' &&
    !all.some((other) => other.architecture === architecture && other.after && sonameStem(other.after.library) === stem)
  )
}

/** Whether a library could have lost a target without its drift showing it. */
export function hidesCode({ status, targets }: LibraryDrift): boolean {
  return status === 'not-checked' || (status === 'compared' && targets === null)
}

export function targetCell(libraries: LibraryCoverage[], drift: LibraryDrift[], processor: string): TargetCell {
  const count = (...states: CoverageState[]): number => libraries.filter(({ state }) => states.includes(state)).length
  const rowOf = ({ targets }: LibraryDrift): NonNullable<typeof targets>[number] | undefined =>
    targets?.find(({ target }) => target === processor)
  const named = (isMeant: (library: LibraryDrift) => unknown): TargetCell['lost'] =>
    drift
      .filter(isMeant)
      .map(({ key, component, before, after }) => ({ key, component, library: (after ?? before)?.library ?? '' }))
  return {
    libraries: libraries.length,
    shipped: libraries.filter(({ state }) => isShipped(state)).length,
    partial: count('partial'),
    lacking: libraries.filter(({ state }) => isUnserved(state)).length,
    unknown: count('unknown'),
    cutOff: libraries.filter(({ own, state }) => isShipped(own) && isUnserved(state)).length,
    lost: named(
      (library) =>
        rowOf(library)?.lost || (isGoneForGood(library, drift) && bestCode(library.before?.targets ?? [], processor)),
    ),
    gained: named((library) => rowOf(library)?.gained && !rowOf(library)?.before),
  }
}

async function targetRows(
  store: Store,
  steps: (DescribedStep & { drift?: LibraryDrift[] })[],
  component?: string,
): Promise<TargetRow[]> {
  const lost = steps
    .flatMap(({ drift = [] }) => drift.flatMap(({ targets }) => targets ?? []))
    .filter((row) => row.lost)
  const processors = sortedTargets([
    ...steps.flatMap(({ outline }) => outline.processors),
    ...processorsIn(lost.map(({ target }) => target)),
  ])
  const rows = processors.map((processor): TargetRow => ({ ...gpuOf(processor), cells: [] }))

  for (const { snapshot, drift = [] } of steps) {
    const coverage = await coverageIn(store, snapshot, processors)
    const changed = ofComponent(drift, component)
    for (const { processor, cells } of rows) {
      const libraries = coverage.get(processor) ?? []
      cells.push(targetCell(ofComponent(libraries, component), changed, processor))
    }
  }
  return [...groupBy(rows, ({ family }) => family).values()].flat()
}

export async function targetsPicture(store: Store, query: PictureQuery): Promise<TargetsPicture> {
  const { axis, steps } = await axisOf(store, query)
  return {
    ...axis,
    rows: await targetRows(store, steps, query.component),
    notCompared: steps.map(({ drift }) => ofComponent(drift, query.component).filter(hidesCode).length),
  }
}

/** The `last` releases of every distro. */
export async function sideBySide(store: Store, last: number): Promise<SideBySide> {
  const byDistro = groupBy(await listReleases(store.db), ({ distro }) => distro)
  const releases = [...byDistro.values()].flatMap((own) => own.filter(({ base }) => base === null).slice(-last))
  const steps: DescribedStep[] = []
  for (const release of releases) steps.push(await described(store, { ...sidesOf(release), baseline: null }))
  return { steps: steps.map(({ json }) => json), rows: await targetRows(store, steps) }
}
