import { basename } from 'node:path'
import { distinct, oncePer } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { includeName } from '../../facts/header-paths'
import { derived, isSameList } from '../../memo'
import { packageComponent } from '../../rocm/components'
import type { AttributedBuild } from '../attribution'
import { inBinaryOrder, type Member } from '../binaries'
import { inReleaseOrder, lookup } from '../lookup'
import { buildsBy, membersIn, type Stack } from '../stack'

/** Names, links or dependencies tie headers to a library if the two share one of these. Only declarations confirm it. */
function tiesOfHeaders(build: AttributedBuild): unknown[] {
  const { headers, component, name, manifest, links } = build
  if (headers.count === 0) return []
  return [
    build,
    `component ${component}`,
    `project ${packageComponent(name)}`,
    ...(manifest.source === null ? [] : [`source ${manifest.source}`]),
    ...links.map(({ library }) => `file ${basename(library)}`),
    ...manifest.dependencies
      .flatMap((relation) => ecosystemOf(build).relations.pinnedBy(relation) ?? [])
      .map((pinned) => `package ${pinned}`),
  ]
}

function tiesOfLibrary({ build, component, name, file, isLibrary }: Member): unknown[] {
  if (!isLibrary) return []
  return [
    build,
    `component ${component}`,
    ...[build.name, name].map((each) => `project ${packageComponent(each)}`),
    ...(build.manifest.source === null ? [] : [`source ${build.manifest.source}`]),
    ...[name, basename(file.path)].map((each) => `file ${each}`),
    `package ${build.name}`,
  ]
}

const headersByTie = buildsBy(tiesOfHeaders)
const membersByTie = lookup(membersIn, tiesOfLibrary)

function servesArchitecture({ architecture }: AttributedBuild, { file }: Member): boolean {
  return architecture === 'all' || architecture === file.architecture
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

/** The packages of a release that may hold a library's headers. */
export const headerPackages = derived(
  (stack: Stack, member: Member): HeaderPackages => {
    const related = distinct(tiesOfLibrary(member).flatMap((tie) => headersByTie(stack, tie)))
      .filter((build) => servesArchitecture(build, member))
      .sort(inReleaseOrder)
    const fitting = related.filter((build) => isOfSameRelease(build, member.build))
    return { fitting, stale: related.filter((build) => !fitting.includes(build)) }
  },
  (a, b) => isSameList(a.fitting, b.fitting) && isSameList(a.stale, b.stale),
)

/** The libraries of ROCm's that a package's headers describe at some version. */
export const tiedMembers = derived((stack: Stack, build: AttributedBuild): Member[] =>
  distinct(tiesOfHeaders(build).flatMap((tie) => membersByTie(stack, tie)))
    .filter((member) => servesArchitecture(build, member))
    .sort(inBinaryOrder),
)

/** The libraries of ROCm's that a package's headers may describe. */
export function membersFitting(stack: Stack, build: AttributedBuild): Member[] {
  return tiedMembers(stack, build).filter((member) => isOfSameRelease(build, member.build))
}

/** Whether a package has headers that nothing ties to a library of the release. */
export function isUntied(stack: Stack, build: AttributedBuild): boolean {
  return build.headers.count > 0 && build.role !== 'application' && tiedMembers(stack, build).length === 0
}

const headersOf = oncePer((build: AttributedBuild) => build.headers.names().map((path) => ({ build, path })))

/** By the name that a program includes. */
export const headersNamed = lookup(
  (_: Stack, build) => headersOf(build),
  ({ path }) => [includeName(path)],
)

/** Whether a header was given to the parser for an architecture, and did not fail. */
export function parsesIn(stack: Stack, header: string, architecture: string): boolean {
  return headersNamed(stack, header).some(
    ({ build }) => build.architecture === architecture && build.api?.failures.every((each) => each.header !== header),
  )
}
