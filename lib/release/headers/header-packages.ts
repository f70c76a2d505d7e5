import { basename } from 'node:path'
import { oncePer } from '../../collections'
import type { AttributedBuild } from '../attribution'
import { packageComponent } from '../../rocm/components'
import type { Member, Stack } from '../stack'
import { ecosystemOf } from '../../ecosystems'

/** Whether names, links or dependencies tie a package's headers to a library. Only their declarations can confirm it. */
function mayDescribe(headers: AttributedBuild, { build, component, name, file }: Member): boolean {
  const { source, dependencies } = headers.manifest
  return (
    headers.headers.count > 0 &&
    ['all', file.architecture].includes(headers.architecture) &&
    (headers === build ||
      headers.component === component ||
      [build.name, name].some((other) => packageComponent(other) === packageComponent(headers.name)) ||
      (source !== null && source === build.manifest.source) ||
      headers.links.some(({ library }) => [name, basename(file.path)].includes(basename(library))) ||
      dependencies.some((relation) => ecosystemOf(headers).relations.pinnedBy(relation) === build.name))
  )
}

/**
 * During a transition the old library stays beside the new headers, and a library may be uploaded without its
 * headers. Such headers say nothing of it. Those of a later revision of its version do.
 */
function isOfSameRelease(headers: AttributedBuild, library: AttributedBuild): boolean {
  if (headers.version === '' || library.version === '') return true
  return ecosystemOf(library).versions.isSameRelease(headers.version, library.version)
}

export interface HeaderPackages {
  fitting: AttributedBuild[]
  /** Those of another version than the library. */
  stale: AttributedBuild[]
}

const lookUp = oncePer((stack: Stack) =>
  oncePer((member: Member): HeaderPackages => {
    const related = member.isLibrary ? stack.builds.filter((build) => mayDescribe(build, member)) : []
    const fitting = related.filter((build) => isOfSameRelease(build, member.build))
    return { fitting, stale: related.filter((build) => !fitting.includes(build)) }
  }),
)

/** The packages of a release that may hold a library's headers. */
export function headerPackages(stack: Stack, member: Member): HeaderPackages {
  return lookUp(stack)(member)
}

/** The packages with headers that nothing ties to a library of the release. */
export const untiedHeaderPackages = oncePer((stack: Stack): AttributedBuild[] => {
  const tied = new Set(stack.members.map(lookUp(stack)).flatMap(({ fitting, stale }) => [...fitting, ...stale]))
  return stack.builds.filter((build) => build.headers.count > 0 && build.role !== 'application' && !tied.has(build))
})
