import { setImmediate as letOthersRun } from 'node:timers/promises'
import { distinct, groupBy, sortedDistinct } from '../../collections'
import type { StoredSnapshot } from '../../db/releases'
import { loadStack } from '../../db/stacks'
import type { Store } from '../../db/store'
import { libraryKey } from '../../drift/drift'
import { highestVersionFirst } from '../../ecosystems/version-order'
import { whyPackageAbsent } from '../../release/absence'
import { fallbackGpus, type CoverageState } from '../../release/coverage/coverage'
import { allCode, bytesOf, targetsOf } from '../../release/gpu-code'
import { compareRocmVersions, rocmVersionOf } from '../../release/rocm-version'
import { componentSizes, type ComponentSize } from '../../release/sizes'
import type { Stack } from '../../release/stack'
import { bestCode, processorsIn } from '../../rocm/runs-on'
import { supportIn } from '../support'
import { keptPerSnapshot } from './kept'

export interface LibraryCoverage {
  component: string
  /** The worst on its whole chain. */
  state: CoverageState
  own: CoverageState
  /** A report shows the code in side files at most. */
  isReported: boolean
  /** Of its own code that runs on the processor, or null where that is not known. */
  bytes: number | null
}

export interface HeldComponent {
  /** The highest among its packages. */
  version: string
  builds: string[]
  /** Its own before those that only hold a library of it, and then the highest version first. */
  packages: { id: string; name: string; version: string }[]
  isRocm: boolean
}

/** What the pictures need of one snapshot. It is a small part of a stack, so hundreds can be kept. */
export interface Outline {
  /** What it does not hold is absent from the release. */
  holdsAllPackages: boolean
  unreadable: string[]
  rocmVersions: string[]
  components: Map<string, HeldComponent>
  /** Of ROCm's packages. */
  sizes: ComponentSize[]
  /** Those that it ships code for or promises. */
  processors: string[]
  /** By processor. `coverageIn` fills it, since other snapshots decide which are asked for. */
  coverage: Map<string, LibraryCoverage[]>
}

function componentsOf({ builds, members }: Stack): Outline['components'] {
  const held = [...builds.map((build) => ({ build, component: build.component })), ...members]
  return new Map(
    [...groupBy(held, ({ component }) => component)].map(([component, own]) => {
      const sorted = distinct(own.map(({ build }) => build)).sort(highestVersionFirst)
      const packages = sorted
        .toSorted((a, b) => Number(b.component === component) - Number(a.component === component))
        .map(({ id, name, version }) => ({ id, name, version }))
      const ids = sortedDistinct(own.map(({ build }) => build.id))
      const isRocm = own.some(({ build }) => build.role === 'rocm')
      return [component, { version: sorted[0]?.version ?? '', builds: ids, packages, isRocm }]
    }),
  )
}

function rocmVersionsOf({ builds }: Stack): string[] {
  const versions = builds.flatMap((build) => rocmVersionOf(build) ?? [])
  return [...groupBy(versions, (version) => version)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareRocmVersions(b, a))
    .map(([version]) => version)
}

const keptOutline = keptPerSnapshot(
  async ({ db }, { snapshot }: { snapshot: StoredSnapshot; baseline: null }): Promise<Outline> => {
    const stack = await loadStack(db, snapshot)
    const { targets, aliases } = stack.policy
    return {
      holdsAllPackages: whyPackageAbsent(stack) === 'absent',
      unreadable: stack.unreadable.map(({ file }) => file),
      rocmVersions: rocmVersionsOf(stack),
      components: componentsOf(stack),
      sizes: stack.builds.filter(({ role }) => role === 'rocm').flatMap(componentSizes),
      processors: processorsIn([
        ...targetsOf(stack.members.flatMap(allCode)),
        ...fallbackGpus(stack, stack.members),
        ...targets,
        ...Object.keys(aliases),
      ]),
      coverage: new Map(),
    }
  },
)

export function outlineOf(store: Store, snapshot: StoredSnapshot): Promise<Outline> {
  return keptOutline(store, { snapshot, baseline: null })
}

function librariesOn(stack: Stack, processor: string): LibraryCoverage[] {
  const code = new Map(stack.members.map((member) => [libraryKey(member), allCode(member)]))
  return supportIn(stack, processor).libraries.map(({ key, component, state, own, evidence }) => {
    const usable = code.get(key)?.filter(({ target }) => bestCode([target], processor)) ?? []
    return {
      component,
      state,
      own,
      isReported: evidence !== 'measured',
      bytes: own === 'unknown' ? null : bytesOf(usable),
    }
  })
}

/** A snapshot's coverage of at least these processors. */
export async function coverageIn(
  store: Store,
  snapshot: StoredSnapshot,
  processors: string[],
): Promise<Outline['coverage']> {
  const { coverage } = await outlineOf(store, snapshot)
  if (processors.every((processor) => coverage.has(processor))) return coverage
  const stack = await loadStack(store.db, snapshot)
  for (const processor of processors) {
    if (!coverage.has(processor)) coverage.set(processor, librariesOn(stack, processor))
    await letOthersRun()
  }
  return coverage
}
