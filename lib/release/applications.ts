import { distinct, groupBy, oncePer, sortedDistinct } from '../collections'
import type { AttributedBuild } from './attribution'
import { sonameStem } from '../rocm/components'
import { chainCoverage, isShipped, ownCoverage, worstCoverage, type Coverage } from './coverage/coverage'
import { allDependencies, isRocmLibrary, needsOf } from './loading/dependencies'
import { allCode, knowsOwnCode } from './gpu-code'
import { isRocmName } from './installing/places'
import { chainsFrom } from './loading/load-faults'
import { packagesAskedFor } from './roles'
import { processorsIn } from '../rocm/runs-on'
import type { Consumer, Stack } from './stack'

/** ROCm's own tests are among them. A development package has nothing to run. */
export function applicationBuilds({ builds }: Stack): AttributedBuild[] {
  return builds.filter(
    ({ role, name, binaries }) => role !== 'rocm' && (binaries.length > 0 || !/-dev(el)?$/.test(name)),
  )
}

/**
 * The application packages that hold one of some binaries, or need one. Where the fault is one of some GPUs, those
 * that have no code for them anyway are spared.
 */
export function applicationsHit(stack: Stack, binaries: Consumer[], targets: string[] = []): string[] {
  if (binaries.length === 0) return []
  const hurt = new Set(binaries)
  const processors = processorsIn(targets)
  const users = stack.consumers
    .filter((each) => allDependencies(stack, each).some((member) => hurt.has(member)))
    .filter(
      (each) => processors.length === 0 || processors.some((one) => ownCoverage(stack, each, one).state !== 'missing'),
    )
  return sortedDistinct([...hurt, ...users].flatMap(({ build }) => (build.role === 'rocm' ? [] : build.name)))
}

/** The names of what a package depends on, also by way of packages that hold no binary. */
function declaredBy(stack: Stack, build: AttributedBuild): Set<string> {
  const names = new Set(packagesAskedFor(build))
  for (const name of names) {
    const empty = stack.builds.filter((each) => each.name === name && each.binaries.length === 0)
    for (const next of empty.flatMap(packagesAskedFor)) names.add(next)
  }
  return names
}

/** Whether a binary has GPU code, may have some, or links to ROCm. */
function isOnRocm(stack: Stack, consumer: Consumer): boolean {
  return (
    allCode(consumer).length > 0 ||
    !knowsOwnCode(consumer) ||
    [consumer, ...allDependencies(stack, consumer)].some((each) =>
      needsOf(stack, each).some(({ name }) => isRocmName(name, stack.componentNames)),
    )
  )
}

const starts = oncePer((stack: Stack) =>
  oncePer((build: AttributedBuild): Consumer[] => {
    const own = [...stack.libraries, ...stack.programs].filter((each) => each.build === build)
    const opened = own
      .flatMap((consumer) => consumer.file.opens.flatMap((name) => stack.resolve(name, consumer) ?? []))
      .filter((library) => isRocmLibrary(stack, library))
    const found = [...own.filter((each) => isOnRocm(stack, each)), ...opened]
    if (found.length > 0) return found
    const declared = declaredBy(stack, build)
    return stack.libraries.filter(
      (library) => declared.has(library.build.name) && (isRocmLibrary(stack, library) || isOnRocm(stack, library)),
    )
  }),
)

/** Where an application's chains start: at its binaries and what they open, or else at the packages that it depends on. */
export function chainStarts(stack: Stack, build: AttributedBuild): Consumer[] {
  return starts(stack)(build)
}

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

const applicationsByStem = oncePer(({ applications }: Stack) => groupBy(applications, ({ stem }) => stem))

/** Where the chain goes on in another application, and the release does not hold that as it is needed. */
const looseEnds = oncePer((stack: Stack) =>
  oncePer((build: AttributedBuild): ApplicationCoverage[] => {
    const own = stack.consumers.filter((each) => each.build === build)
    const binaries = distinct([...own, ...own.flatMap((each) => allDependencies(stack, each))])
    const declared = distinct([build, ...binaries.map((each) => each.build)]).flatMap(packagesAskedFor)
    const end = (via: string, note: string): ApplicationCoverage => ({ ...NO_CHAIN, via, note })
    return [
      ...(stack.oversized ?? [])
        .filter(({ name }) => declared.includes(name) && !stack.builds.some((each) => each.name === name))
        .map(({ name }) => end(name, `It depends on ${name}, which was too large to pull.`)),
      ...binaries
        .flatMap((each) => needsOf(stack, each))
        .flatMap(({ name, status }) => {
          const other = status === 'external' && applicationsByStem(stack).get(sonameStem(name))?.[0]
          return other ? end(name, `It needs ${name}, and the release has ${other.name}.`) : []
        }),
    ]
  }),
)

/** The worst that any of an application's binaries meets on its whole chain. */
export function applicationCoverage(stack: Stack, build: AttributedBuild, target: string): ApplicationCoverage {
  const ofStart = (start: Consumer): ApplicationCoverage[] => {
    const worst = worstCoverage(chainCoverage(stack, start, target))
    if (!worst) return []
    const { via } = worst
    const chain = via ? [...chainsFrom(stack, start)].find(([{ name }]) => name === via)?.[1] : [start]
    return [
      {
        ...worst,
        via: via ?? (start.build === build ? null : start.name),
        chain: chain?.map(({ name }) => name) ?? [start.name, via ?? ''],
        package: chain?.at(-1)?.build.name ?? null,
      },
    ]
  }
  const all = [...chainStarts(stack, build).flatMap(ofStart), ...looseEnds(stack)(build)]
  const worst = worstCoverage(all) ?? NO_CHAIN
  if (worst.state !== 'missing' || !all.some(({ state }) => isShipped(state))) return worst
  return {
    ...worst,
    state: 'partial',
    note: `${worst.chain.at(-1)} ships no code for ${target}, and other chains of it do.`,
  }
}
