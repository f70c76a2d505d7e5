// What a partial release may hold without showing it.
import { ecosystemOf } from '../ecosystems'
import { whyAbsent } from '../release/absence'
import type { AttributedBuild } from '../release/attribution'
import { satisfying } from '../release/installing/relations'
import { packagesAskedFor } from '../release/roles'
import type { Stack } from '../release/stack'
import { isRocmPackage } from '../rocm/components'

/** The packages that a package depends on and that the release may have without holding them, ROCm's or its source's. */
export function unseenDependencies(stack: Stack, build: AttributedBuild): string[] {
  if (whyAbsent(stack) === 'absent') return []
  const { plainNamesIn, pinnedBy } = ecosystemOf(build).relations
  return build.manifest.dependencies
    .filter((relation) => satisfying(stack, relation, build).length === 0)
    .flatMap((relation) => plainNamesIn(relation).filter((name) => isRocmPackage(name) || pinnedBy(relation) !== null))
}

/** Those of them that an older build did without, and into which its files may have moved. */
export function newUnseenDependencies(stack: Stack, build: AttributedBuild, old: AttributedBuild): string[] {
  // A soname bump renames a dependency, and moves nothing into it.
  const unversioned = (name: string): string => name.replace(/(\.so)?[\d.-]*(t64)?$/, '')
  const known = packagesAskedFor(old).map(unversioned)
  return unseenDependencies(stack, build).filter((name) => !known.includes(unversioned(name)))
}
