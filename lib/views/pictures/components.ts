import { compareText, distinct, sum } from '../../collections'
import { assessmentKey } from '../../db/assessments'
import { arrivalsOf } from '../../db/components'
import { findRelease, type StoredRelease } from '../../db/releases'
import type { Store } from '../../db/store'
import { countBrokenTypes } from '../../drift/drift-extent'
import type { ComponentCell, ComponentsPicture, LibraryDrift } from '../../resources'
import { unhashedSoname } from '../../rocm/components'
import type { Finding } from '../../verdict/findings'
import { hitBy } from '../../verdict/hit'
import { toTrace, tracerOf, type Tracer } from './faults'
import { keptPerSnapshot } from './kept'
import type { RepairsQuery } from './repairs'
import { axisOf, type JudgedStep } from './steps'
import { isGoneForGood, ofComponent, type PictureQuery } from './targets'

const SYMBOL_CHECKS = ['symbol-removed', 'object-size-changed']
const ABI_CHECKS = [...SYMBOL_CHECKS, 'type-changed', 'signature-changed', 'library-removed', 'soname-changed']

function keepsSoname({ before, after }: LibraryDrift): boolean {
  return unhashedSoname(before?.library ?? '') === unhashedSoname(after?.library ?? '')
}

function stateOf({ outline, before, json }: JudgedStep, component: string): ComponentCell['state'] {
  const upload = json.uploads.find((each) => each.component === component)
  if (upload) return upload.from === null ? 'added' : upload.to === null ? 'removed' : 'updated'
  if (!outline.components.has(component)) return outline.holdsAllPackages ? 'absent' : 'unknown'
  return before?.components.has(component) ? 'same' : 'first'
}

function symbolsOf(libraries: LibraryDrift[], findings: Finding[]): ComponentCell['symbols'] {
  const known = libraries.flatMap((library) => (library.exports ? { ...library.exports, library } : []))
  if (known.length === 0) return null
  // The findings leave out what moved to a library that is loaded anyway, and count noise that something imports.
  const broken = findings.filter(({ check }) => SYMBOL_CHECKS.includes(check))
  return {
    broken: distinct(broken.flatMap(({ symbols }) => symbols)).length,
    dropped: sum(known, ({ removed, library }) => (keepsSoname(library) ? 0 : removed)),
    added: sum(known, ({ added }) => added),
    noise: sum(known, ({ noiseAdded, noiseRemoved }) => noiseAdded + noiseRemoved),
    partial: known.length < libraries.length,
  }
}

function typesOf(libraries: LibraryDrift[], isRepair: boolean): ComponentCell['types'] {
  const known = libraries.flatMap(({ types }) => types ?? [])
  if (known.length === 0) return null
  const broken = countBrokenTypes(libraries.filter(keepsSoname))
  return {
    broken: isRepair ? 0 : broken,
    underNewSoname: countBrokenTypes(libraries) - broken,
    harmless: sum(known, ({ harmless }) => harmless),
    partial: known.length < libraries.length,
  }
}

function isOfAbi({ check }: Finding): boolean {
  return ABI_CHECKS.includes(check)
}

const keptRepairs = keptPerSnapshot(
  (_, { tracer, ...query }: RepairsQuery & { tracer: Tracer }) => tracer.repairs(query),
  ({ snapshot, watchedFrom = null, shipped }) => `${assessmentKey({ snapshot, baseline: watchedFrom })} ${shipped}`,
)

/** A revert differs from the snapshot before it just as a break does. */
async function repairsAt(store: Store, step: JudgedStep, tracer: Tracer, release?: StoredRelease): Promise<string[]> {
  const blockers = step.findings.filter((each) => each.severity === 'blocker' && isOfAbi(each))
  return release && blockers[0] ? keptRepairs(store, { ...toTrace(step, release), blockers, tracer }) : []
}

function cellOf(step: JudgedStep, component: string, isRepair: boolean): ComponentCell {
  const own = ofComponent(step.drift, component)
  const onBothSides = own.filter(({ status }) => status === 'compared' || status === 'not-checked')
  const findings = isRepair ? [] : ofComponent(step.findings, component).filter(isOfAbi)
  return {
    state: stateOf(step, component),
    version: step.outline.components.get(component)?.version ?? null,
    libraries: onBothSides.length,
    sonames: own
      .filter((library) => (library.status === 'compared' ? !keepsSoname(library) : isGoneForGood(library, step.drift)))
      .map(({ before, after }) => ({ from: before?.library ?? '', to: after?.library ?? null })),
    symbols: symbolsOf(onBothSides, findings),
    types: typesOf(onBothSides, isRepair),
    isRepair,
    severity:
      (['blocker', 'warning'] as const).find((each) => findings.some(({ severity }) => severity === each)) ?? null,
    ...hitBy(findings),
  }
}

/** The later a row's last break, and the more that it hit, the higher it stands. */
function weightOf(cells: ComponentCell[]): [number, number, number] {
  const at = cells.findLastIndex((cell) => cell.severity === 'blocker' || cell.packages[0] || cell.applications[0])
  const { applications = [], packages = [] } = cells[at] ?? {}
  return [at, applications.length, packages.length]
}

export async function componentsPicture(
  store: Store,
  query: PictureQuery,
  tracer: Tracer = tracerOf(store),
): Promise<ComponentsPicture> {
  const { axis, steps } = await axisOf(store, query)
  const release = axis.release === null ? undefined : await findRelease(store.db, axis.distro, axis.release)
  const repairs: string[][] = []
  for (const step of steps) repairs.push(await repairsAt(store, step, tracer, release))
  const names = steps.flatMap(({ outline, drift }) => [
    ...[...outline.components].flatMap(([name, { isRocm }]) => (isRocm || query.component ? name : [])),
    ...drift.map(({ component }) => component),
  ])
  const rows = distinct(names)
    .filter((name) => (query.component ?? name) === name)
    .map((component) => ({
      component,
      cells: steps.map((step, at) => cellOf(step, component, repairs[at]?.includes(component) ?? false)),
    }))
  const worstFirst = (a: (typeof rows)[number], b: typeof a): number => {
    const ofA = weightOf(a.cells)
    const differences = weightOf(b.cells).map((weight, at) => weight - (ofA[at] ?? 0))
    return differences.find(Boolean) ?? compareText(a.component, b.component)
  }
  return { ...axis, rows: rows.sort(worstFirst) }
}

/** One picture for each distro that has ever held the component. */
export async function componentAcrossDistros(
  store: Store,
  component: string,
  last: number,
  tracer: Tracer = tracerOf(store),
): Promise<ComponentsPicture[]> {
  const distros = distinct((await arrivalsOf(store.db, component)).map(({ distro }) => distro))
  return Promise.all(distros.map((distro) => componentsPicture(store, { distro, component, last }, tracer)))
}
