// One architecture's part of a release: what a machine of that architecture can install.
import { sortedDistinct } from '../collections'
import { placementOf } from '../ecosystems'
import { architectureOfFile } from '../ecosystems/architectures'
import { NotFoundError } from '../errors'
import type { Build, Contents } from '../facts'
import { listed } from '../words'

/** A package states its architecture, and a tree can hold the binaries of several. */
function architecturesOf(build: Build): string[] {
  const held = placementOf(build).unpackaged ? build.binaries.map(({ architecture }) => architecture) : []
  return [build.architecture, ...held]
}

export function architecturesIn(builds: Build[]): string[] {
  return sortedDistinct(builds.flatMap(architecturesOf)).filter((each) => each !== 'all')
}

/** An unreadable file stays unless its name tells of another architecture. */
export function forArchitecture<T extends Pick<Contents, 'builds' | 'unreadable'>>(facts: T, architecture?: string): T {
  if (architecture === undefined) return facts
  const serves = (each: string): boolean => each === architecture || each === 'all'
  return {
    ...facts,
    builds: facts.builds.filter((build) => architecturesOf(build).some(serves)),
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
