// The oldest glibc and libstdc++ that a package can meet.
import { distinct } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { Runtime } from '../../ecosystems/ecosystem'
import { comparePep440Versions } from '../../ecosystems/wheel/version-order'
import type { AttributedBuild } from '../attribution'
import { firstReleaseWith } from '../loading/symbol-versions'
import type { Stack } from '../stack'
import { closureOf } from './relations'

/** The release that first has a symbol version. Dependencies on GCC's libraries go by its major version. */
export function releaseOf(version: string, runtime: Runtime): string | undefined {
  const first = firstReleaseWith(version)
  if (first?.runtime !== runtime || first.orEarlier || first.orLater) return undefined
  return runtime === 'glibc' ? first.release : first.release.replace(/\..*/, '')
}

export function newest(releases: (string | undefined)[]): string | undefined {
  return distinct(releases)
    .filter((each) => each !== undefined)
    .sort(comparePep440Versions)
    .at(-1)
}

/** The oldest release that a package can be installed with. One that names no version makes no claim. */
export function floorOf(stack: Stack, build: AttributedBuild, runtime: Runtime): string | undefined {
  const askedBy = ({ manifest, format }: AttributedBuild): (string | undefined)[] =>
    manifest.dependencies.map((relation) => {
      const floor = ecosystemOf({ format }).relations.floorOf(relation, runtime)
      return floor ? ('release' in floor ? floor.release : releaseOf(floor.symbolVersion, runtime)) : undefined
    })
  return newest(askedBy(build)) && newest([...closureOf(stack, build).builds].flatMap(askedBy))
}

/** Whether its dependencies rule out every glibc before a release. */
export function hasGlibc(stack: Stack, build: AttributedBuild, release: string): boolean {
  return comparePep440Versions(floorOf(stack, build, 'glibc') ?? '0', release) >= 0
}
