import { distinct, sortedDistinct } from '../collections'
import { derived, derivedPerText } from '../memo'
import { sonameStem } from '../rocm/components'
import { processorsIn } from '../rocm/runs-on'
import type { AttributedBuild } from './attribution'
import { isMember, type Consumer } from './binaries'
import { chainCoverage, isLackingCode, isShipped, ownCoverage, worstCoverage, type Coverage } from './coverage/coverage'
import { isRuntime } from './coverage/runtime'
import { allCode, knowsOwnCode } from './gpu-code'
import { isRocmName } from './installing/places'
import { usersOf } from './loading/dependencies'
import { edgesFrom } from './loading/edges'
import { loadOf } from './loading/graph'
import { isRocmLibrary } from './loading/origins'
import { inReleaseOrder } from './lookup'
import { packagesAskedFor } from './roles'
import { buildsNamed, consumersIn, librariesIn, librariesOfStem, type Stack } from './stack'

/** ROCm's own tests are among them. A development package has nothing to run. */
export function applicationBuilds({ builds }: Stack): AttributedBuild[] {
  return builds.filter(
    ({ role, name, binaries }) => role !== 'rocm' && (binaries.length > 0 || !/-dev(el)?$/.test(name)),
  )
}

/** An application that has no code for some GPUs anyway is spared by a fault of those GPUs. */
export function applicationsHit(stack: Stack, binaries: Consumer[], targets: string[] = []): string[] {
  const processors = processorsIn(targets)
  const users = distinct(binaries)
    .flatMap((binary) => usersOf(stack, binary))
    .filter(({ build }) => build.role !== 'rocm')
    .filter(
      (each) => processors.length === 0 || processors.some((one) => ownCoverage(stack, each, one).state !== 'missing'),
    )
  return sortedDistinct([...binaries, ...users].flatMap(({ build }) => (build.role === 'rocm' ? [] : build.name)))
}

/** The names of what a package depends on, also by way of packages that hold no binary. */
function declaredBy(stack: Stack, build: AttributedBuild): Set<string> {
  const names = new Set(packagesAskedFor(build))
  for (const name of names) {
    const empty = buildsNamed(stack, name).filter(({ binaries }) => binaries.length === 0)
    for (const next of empty.flatMap(packagesAskedFor)) names.add(next)
  }
  return names
}

/** Whether a binary has GPU code, may have some, or links to ROCm. */
function isOnRocm(stack: Stack, consumer: Consumer): boolean {
  return (
    allCode(consumer).length > 0 ||
    !knowsOwnCode(consumer) ||
    loadOf(stack, consumer).edges.some(({ kind, name }) => kind === 'linked' && isRocmName(name, stack.componentNames))
  )
}

/** Where an application's chains start: at its binaries and what they open, or else at the packages that it depends on. */
export const chainStarts = derived((stack: Stack, build: AttributedBuild): Consumer[] => {
  const own = consumersIn(stack, build)
  const opened = own
    .flatMap((consumer) => edgesFrom(stack, consumer))
    .flatMap(({ kind, library }) => (kind !== 'linked' && library && isRocmLibrary(stack, library) ? library : []))
  const found = [...own.filter((each) => isOnRocm(stack, each)), ...opened]
  if (found.length > 0) return found
  return [...declaredBy(stack, build)]
    .flatMap((name) => buildsNamed(stack, name))
    .sort(inReleaseOrder)
    .flatMap((each) => librariesIn(stack, each))
    .filter((library) => isRocmLibrary(stack, library) || isOnRocm(stack, library))
})

export interface ApplicationCoverage extends Coverage {
  /** From the application's binary to the one that decides the state. */
  chain: string[]
  /** The package of the latter, if the release holds it. */
  package: string | null
}

const NO_CHAIN: ApplicationCoverage = {
  state: 'unknown',
  via: null,
  note: 'None of its binaries names a ROCm library of this release, so what it loads is not known.',
  chain: [],
  package: null,
}

/** Where the chain goes on in another application, and the release does not hold that as it is needed. */
export const looseEnds = derived((stack: Stack, build: AttributedBuild): ApplicationCoverage[] => {
  const loads = consumersIn(stack, build).map((each) => loadOf(stack, each))
  const builds = distinct([build, ...loads.flatMap(({ libraries }) => libraries.map((each) => each.build))])
  const external = loads.flatMap(({ edges }) =>
    edges.filter(({ kind, status }) => kind === 'linked' && status === 'external'),
  )
  const end = (via: string, note: string): ApplicationCoverage => ({ ...NO_CHAIN, via, note })
  return [
    ...distinct(builds.flatMap(packagesAskedFor))
      .filter((name) => stack.oversized?.some((each) => each.name === name) && !buildsNamed(stack, name)[0])
      .map((name) => end(name, `It depends on ${name}, which was too large to pull.`)),
    ...distinct(external.map(({ name }) => name)).flatMap((name) => {
      const other = librariesOfStem(stack, sonameStem(name)).find(({ isApplication }) => isApplication)
      return other ? end(name, `It needs ${name}, and the release has ${other.name}.`) : []
    }),
  ]
})

/** The worst that one of the `chainStarts` of a package meets on its whole chain. */
export function startCoverage(
  stack: Stack,
  build: AttributedBuild,
  start: Consumer,
  target: string,
): ApplicationCoverage {
  const worst = worstCoverage(chainCoverage(stack, start, target)) ?? NO_CHAIN
  const { via } = worst
  const chain = via ? [...loadOf(stack, start).chains].find(([{ name }]) => name === via)?.[1] : [start]
  return {
    ...worst,
    via: via ?? (start.build === build ? null : start.name),
    chain: chain?.map(({ name }) => name) ?? [start.name, via ?? ''],
    package: chain?.at(-1)?.build.name ?? null,
  }
}

/** The worst of several chains. One without code leaves a part if one of `telling` has some. */
export function joinedCoverage(
  all: ApplicationCoverage[],
  target: string,
  telling: ApplicationCoverage[] = all,
): ApplicationCoverage {
  const worst = worstCoverage(all) ?? NO_CHAIN
  if (worst.state !== 'missing' || !telling.some(({ state }) => isShipped(state))) return worst
  return {
    ...worst,
    state: 'partial',
    note: `${worst.chain.at(-1)} ships no code for ${target}, and other chains of it do.`,
  }
}

/** The worst that any of an application's binaries meets on its whole chain. */
export const applicationCoverage = derivedPerText((stack: Stack, build: AttributedBuild, target) => {
  const chains = chainStarts(stack, build).map((start) => startCoverage(stack, build, start, target))
  return joinedCoverage([...chains, ...looseEnds(stack, build)], target)
})

export interface ApplicationGap extends Pick<Coverage, 'state' | 'note'> {
  name: string
  package: string
  isProgram: boolean
}

/** Each binary on an application's chains that does not wholly serve a GPU, libraries first. */
export const applicationGaps = derivedPerText((stack: Stack, build: AttributedBuild, target): ApplicationGap[] => {
  const starts = chainStarts(stack, build)
  const needed = starts.flatMap((start) => loadOf(stack, start).libraries).filter((each) => !isRuntime(each))
  return distinct([...starts.filter(isMember), ...needed, ...starts]).flatMap((binary) => {
    const { state, note } = ownCoverage(stack, binary, target)
    const isProgram = !isMember(binary)
    return isLackingCode(state) ? { name: binary.name, package: binary.build.name, isProgram, state, note } : []
  })
})
