// The glibc, libstdc++ and libgcc that a release runs on.
import { ecosystemOf } from '../../ecosystems'
import type { Runtime } from '../../ecosystems/ecosystem'
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import { isSystemPackage } from '../installing/places'
import { searchFor } from '../loading/loader'
import { firstReleaseWith, type FirstRelease } from '../loading/symbol-versions'
import { outsideVersion } from '../solving/indexes'
import { consumersIn, type Stack } from '../stack'

export const SYSTEM_BASES = ['policy', 'package', 'index', 'floor'] as const

interface SystemVersion {
  version: string
  /** A `floor` is only the least that the release's own packages need. */
  basis: (typeof SYSTEM_BASES)[number]
}
export type SystemVersions = Record<Runtime, SystemVersion>

/** Those of CentOS 7, the oldest system that ROCm was ever built for. */
const OLDEST: Record<Runtime, string> = { glibc: '2.17', 'libstdc++': '4.8', libgcc: '4.8' }

/** A version that states fewer parts, as `13` does, is taken to be the last of its series. */
export function isAtLeast(version: string, least: string): boolean {
  const wanted = least.split('.').map(Number)
  const steps = version.split('.').map((part, at) => Number(part) - (wanted[at] ?? 0))
  return (steps.find((step) => step !== 0) ?? 0) >= 0
}

/** `2.36` of `2.36-9+deb12u13`, and `12.2` of `1:12.2.0-14`. */
function upstream(version: string | null | undefined): string | undefined {
  return /^(?:\d+:)?(\d+(?:\.\d+)?)/.exec(version ?? '')?.[1]
}

function newest(versions: string[]): string {
  return versions.reduce((most, each) => (isAtLeast(each.includes('.') ? each : `${each}.0`, most) ? each : most))
}

function neededBy(stack: Stack, build: AttributedBuild, runtime: Runtime): string[] {
  const releaseOf = (first: FirstRelease | undefined): string | [] =>
    first?.runtime === runtime && !first.orEarlier ? first.release : []
  const declared = build.manifest.dependencies.flatMap((relation) => {
    const floor = ecosystemOf(build).relations.floorOf(relation, runtime)
    return floor ? ('release' in floor ? floor.release : releaseOf(firstReleaseWith(floor.symbolVersion))) : []
  })
  const used = consumersIn(stack, build).flatMap((consumer) =>
    (consumer.file.demands?.versions ?? []).flatMap(({ from, name, weak }) =>
      weak || searchFor(stack, from, [consumer]) ? [] : releaseOf(firstReleaseWith(name)),
    ),
  )
  return [...declared, ...used].map((each) => (each.includes('.') ? each : `${each}.1`))
}

function statedVersion(stack: Stack, runtime: Runtime): SystemVersion | undefined {
  const held = stack.builds.find(
    (build) => isSystemPackage(build) && ecosystemOf(build).relations.runtimes[runtime]?.includes(build.name),
  )
  const stated = [
    { basis: 'policy', version: upstream(stack.policy.system?.[runtime]) },
    { basis: 'package', version: upstream(held?.version) },
    { basis: 'index', version: upstream(outsideVersion(stack, runtime)) },
  ]
  return stated.find((each): each is SystemVersion => each.version !== undefined)
}

/** An application is left out, since it may have been built for another release. */
function floorOf(stack: Stack, runtime: Runtime, ...more: string[]): SystemVersion {
  const needed = stack.builds.flatMap((build) => (build.role === 'application' ? [] : neededBy(stack, build, runtime)))
  return { version: newest([OLDEST[runtime], ...more, ...needed]), basis: 'floor' }
}

export const systemVersionsOf = derived((stack: Stack): SystemVersions => {
  const known = (runtime: Runtime, ...more: string[]): SystemVersion =>
    statedVersion(stack, runtime) ?? floorOf(stack, runtime, ...more)
  const cxx = known('libstdc++')
  // One build of GCC gives both.
  return { glibc: known('glibc'), 'libstdc++': cxx, libgcc: known('libgcc', cxx.version) }
})
