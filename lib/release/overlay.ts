import { dirname } from 'node:path'
import { groupBy, once } from '../collections'
import { ecosystemOf, placementOf } from '../ecosystems'
import { displaces } from '../ecosystems/exclusion'
import { slotOf } from '../ecosystems/version-order'
import { librariesOf, type Build, type Contents, type Library } from '../facts'
import { policyFor, type Policy } from '../policy'
import { componentNames } from '../rocm/components'
import { holdsImage, isInImage } from './image'
import type { Inputs } from './inputs'
import { isPrivateCopy } from './loading/public-libraries'
import { rolesIn } from './roles'

interface Held {
  build: Build
  library: Library
}

function provides(build: Build, old: Build): boolean {
  return build.relations.provides.some((relation) => ecosystemOf(build).relations.namesIn(relation).includes(old.name))
}

/** Whether `build` is `old` under a new name: it comes from the same source, and both provides and replaces it. */
function renames(build: Build, old: Build): boolean {
  const { manifest, architecture } = build
  return (
    architecture === old.architecture &&
    manifest.source !== null &&
    manifest.source === old.manifest.source &&
    provides(build, old) &&
    displaces(build, old)
  )
}

/** Each package that changed its name, before and after. Two that one side holds together are alternatives. */
export function renamed(before: Build[], after: Build[]): [Build, Build][] {
  const onlyIn = (builds: Build[], others: Build[]): Build[] => {
    const slots = new Set(others.map(slotOf))
    return builds.filter((build) => !slots.has(slotOf(build)))
  }
  const gone = onlyIn(before, after)
  return onlyIn(after, before).flatMap((build) =>
    gone.filter((old) => renames(build, old)).map((old): [Build, Build] => [old, build]),
  )
}

/** Both lists as one, where `kept` is without the libraries that `builds` take over. */
export function laidOver(kept: Build[], builds: Build[], policy: Policy): Build[] {
  const names = componentNames(policy.components)
  const roles = once(() => rolesIn([...kept, ...builds], policy, names))
  // A copy that an application, a test or any other package keeps in a folder of its own is installed beside ROCm's.
  const isCopy = (a: Held, b: Held): boolean =>
    dirname(a.library.path) !== dirname(b.library.path) &&
    [a, b].some((each) => roles()(each.build) !== 'rocm' || isPrivateCopy(each.build, each.library, names))
  // A bare library takes the place of the one that it would overwrite. A package does only if it says so.
  const areApart = (old: Held, other: Held): boolean =>
    [old, other].every(({ build }) => build.installation) &&
    (isCopy(old, other) ||
      ([old, other].every(({ build }) => !placementOf(build).unpackaged) && !displaces(other.build, old.build)))
  const identity = ({ library: { architecture, soname, path } }: Held): string => `${architecture} ${soname ?? path}`
  const arriving = groupBy(
    builds.flatMap((build) => librariesOf(build).map((library) => ({ build, library }))),
    identity,
  )
  const stays = (held: Held): boolean => (arriving.get(identity(held)) ?? []).every((other) => areApart(held, other))
  const withoutTakenOver = (build: Build): Build => {
    const binaries = build.binaries.filter((library) => library.kind !== 'library' || stays({ build, library }))
    if (binaries.length === build.binaries.length) return build
    return { ...build, binaries, sideCode: builds.some(({ sideCode }) => sideCode.length > 0) ? [] : build.sideCode }
  }
  return [...kept.map(withoutTakenOver), ...builds]
}

/** A release's contents as they would be with `added`, which has one build of each package, put in. */
export function overlay<T extends Contents & Partial<Inputs> & { policy?: Policy }>(base: T, added: Inputs): T {
  const { builds } = added
  const slots = new Set([...builds, ...renamed(base.builds, builds).flat()].map(slotOf))
  const replacesImage = holdsImage(builds)
  const kept = base.builds.filter((build) => !slots.has(slotOf(build)) && !(replacesImage && isInImage(build)))
  return {
    ...base,
    passedOver: [...(base.passedOver ?? []), ...added.passedOver],
    builds: laidOver(kept, builds, base.policy ?? policyFor(null)),
    unreadable: [
      ...base.unreadable.filter(({ name }) => !builds.some((build) => build.name === name)),
      ...added.unreadable,
    ],
    rebuilds: [
      ...base.rebuilds.filter(({ library }) => !added.rebuilds.some((each) => each.library === library)),
      ...added.rebuilds,
    ],
    exportLists: [
      ...base.exportLists.filter(({ name }) => !added.exportLists.some((each) => each.name === name)),
      ...added.exportLists,
    ],
  }
}
