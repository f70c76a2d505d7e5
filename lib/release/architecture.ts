// One architecture's part of a release: what a machine of that architecture can install.
import { closure, groupBy, sortedDistinct } from '../collections'
import { ecosystemOf, placementOf } from '../ecosystems'
import { architectureOfFile } from '../ecosystems/architectures'
import { wantedTerms } from '../ecosystems/relation'
import { NotFoundError } from '../errors'
import type { Build, Contents } from '../facts'
import { listed } from '../words'
import { namesOf } from './installing/relations'

/** A package states its architecture, and a tree can hold the binaries of several. */
function architecturesOf(build: Build): string[] {
  const held = placementOf(build).unpackaged ? build.binaries.map(({ architecture }) => architecture) : []
  return [build.architecture, ...held]
}

export function architecturesIn(builds: Build[]): string[] {
  return sortedDistinct(builds.flatMap(architecturesOf)).filter((each) => each !== 'all')
}

/** These builds, and those of other architectures that they bring in with a dependency such as `a:i386`. */
function withForeign(own: Build[], all: Build[]): Set<Build> {
  const native = new Set(own)
  const foreign = all.filter((build) => !native.has(build))
  if (foreign.length === 0) return native
  const offers = groupBy(
    foreign.flatMap((build) => namesOf(build).map((name) => ({ build, key: `${name}:${build.architecture}` }))),
    ({ key }) => key,
  )
  return closure(own, (build) =>
    build.manifest.dependencies
      .flatMap((each) =>
        native.has(build) && !each.includes(':') ? [] : (ecosystemOf(build).relations.parse(each) ?? []),
      )
      .flatMap(wantedTerms)
      .flatMap(({ name, architecture = build.architecture }) => offers.get(`${name}:${architecture}`) ?? [])
      .map((offer) => offer.build),
  )
}

/** An unreadable file stays unless its name tells of another architecture. */
export function forArchitecture<T extends Pick<Contents, 'builds' | 'unreadable'>>(facts: T, architecture?: string): T {
  if (architecture === undefined) return facts
  const serves = (each: string): boolean => each === architecture || each === 'all'
  const kept = withForeign(
    facts.builds.filter((build) => architecturesOf(build).some(serves)),
    facts.builds,
  )
  return {
    ...facts,
    builds: facts.builds.filter((build) => kept.has(build)),
    unreadable: facts.unreadable.filter(({ file }) => serves(architectureOfFile(file) ?? 'all')),
  }
}

/** A slip of the hand would otherwise leave nothing to find fault with. */
export function requireArchitecture({ builds }: Pick<Contents, 'builds'>, holder: string, architecture?: string): void {
  const held = architecturesIn(builds)
  if (architecture === undefined || held.includes(architecture)) return
  const others = held.length > 0 ? `, only for ${listed(held, Infinity)}` : ''
  throw new NotFoundError(`${holder} has no package for ${architecture}${others}`)
}
