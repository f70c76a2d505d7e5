// What `loadingOf` counts as given: the libraries from outside ROCm, and their symbol versions.
import { oncePer } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { mayHoldName } from '../../facts/name-filter'
import type { SourceIndex } from '../../facts/source-index'
import { isHashedSoname } from '../../rocm/components'
import type { Consumer } from '../binaries'
import type { Edge } from '../loading/edges'
import { loadOf } from '../loading/graph'
import type { Loading } from '../loading/loads'
import { isProvidedElsewhere } from '../loading/origins'
import { isOnlyOpened } from '../loading/plug-ins'
import { firstReleaseWith } from '../loading/symbol-versions'
import { lookup } from '../lookup'
import { packagesAskedFor } from '../roles'
import { consumersIn, type Stack } from '../stack'
import { isAtLeast, type SystemVersions } from './system'

/** From this release on, `dlopen` no longer makes the stack executable: glibc's NEWS. */
const FIXED_STACK_FROM = '2.41'

/** Something that a binary lacks, or may. `clause` follows "needs". */
interface Want {
  isSure: boolean
  clause: string
}

/** The entries that ld.so follows from a binary, nearest first. */
export function linkedEdges(stack: Stack, root: Consumer): Edge[] {
  const { edges, linked } = loadOf(stack, root)
  const loaded = new Set([root, ...linked])
  return edges.filter(({ kind, asker }) => kind === 'linked' && loaded.has(asker))
}

function unmetBySystem(system: SystemVersions, name: string): Want[] {
  const first = firstReleaseWith(name)
  if (!first) return []
  const { runtime, release, orEarlier, orLater } = first
  const { version, basis } = system[runtime]
  const isMet = isAtLeast(version, release)
  if (isMet && !orLater) return []
  const known = basis === 'floor' ? `is only known to be ${version} or later` : `is ${version}`
  const isSure = basis !== 'floor' && !isMet && !orEarlier
  return [{ isSure, clause: `${name}, and the release's ${runtime} ${known}` }]
}

/** Newest first. A copy that the loader finds decides, since it hides the system's. */
function unmetVersions({ asker, name, library, isFound }: Edge, system: SystemVersions): Want[] {
  const wanted = (asker.file.demands?.versions ?? [])
    .flatMap((each) => (each.from === name && !each.weak ? each.name : []))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
  const copy = library && (isFound || !library.build.installation) ? library.file : undefined
  if (!copy?.symbolVersions[0]) return wanted.flatMap((version) => unmetBySystem(system, version))
  return wanted
    .filter((version) => !copy.symbolVersions.includes(version))
    .map((version) => ({ isSure: true, clause: `${version}, which ${copy.path} does not define` }))
}

/** `libstarpu149` for `libstarpu-1.4.so.9`, and for the packages `libstarpu-1.4-9` and `libstarpu-1.4-9t64`. */
function bareName(name: string): string {
  return name.toLowerCase().replaceAll(/\.so\b|t64$|[^a-z\d]/g, '')
}

/** A package names the one that holds each of its libraries, and a whole distro's index tells if there is such a one. */
function holderOf(release: Stack, { asker: { build }, name }: Edge): { holder: string; isListed: boolean } | null {
  const { relations } = ecosystemOf(build)
  const indexes = (release.indexes ?? []).filter((index) => ecosystemOf(index) === ecosystemOf(build))
  const holder = packagesAskedFor(build).find((each) => bareName(each) === bareName(name))
  if (!holder || !indexes.some(({ extent }) => extent === 'distro')) return null
  const spelled = build.manifest.dependencies
    .flatMap(relations.namesIn)
    .filter((each) => relations.plainName(each) === holder)
  // Debian renamed many packages for its 64-bit time_t, and kept their sonames.
  const names = [...spelled, holder.replace(/t64$/, ''), `${holder}t64`]
  return { holder, isListed: indexes.some((index) => names.some((each) => mayHoldName(filterOf(index), each))) }
}

const filterOf = oncePer(({ names }: SourceIndex) => Buffer.from(names, 'base64'))

/** `libLLVM` of `libLLVM-17.so.1` and of `libLLVM.so.21.1`. */
function familyOf(soname: string): string {
  return soname.replace(/(-[\d.]+)?\.so(\..*)?$/, '')
}

const needingFamily = lookup(consumersIn, ({ file }) => file.needed.map(familyOf))

/** What speaks against the release's distro having a library that is no part of the release. */
function unlisted(release: Stack, edge: Edge): Want[] {
  const { name, status } = edge
  if (status !== 'external' || isProvidedElsewhere(release, name)) return []
  const listing = holderOf(release, edge)
  if (listing)
    return listing.isListed
      ? []
      : [{ isSure: true, clause: `${name}, and the release has no package ${listing.holder}` }]
  if (isHashedSoname(name)) return [{ isSure: false, clause: `${name}, a private copy that was not given` }]
  const used = needingFamily(release, familyOf(name))
    .flatMap(({ file }) => file.needed)
    .filter((each) => familyOf(each) === familyOf(name))
  const [other] = used.includes(name) ? [] : used
  return other ? [{ isSure: false, clause: `${name}, where the release's own packages use ${other}` }] : []
}

function executableStack({ glibc: { version, basis } }: SystemVersions): Want[] {
  const isSure = isAtLeast(version, FIXED_STACK_FROM)
  const clause = `an executable stack, which dlopen refuses since glibc ${FIXED_STACK_FROM}`
  return isSure || basis === 'floor' ? [{ isSure, clause }] : []
}

/** Every reason outside ROCm for which a binary does not load, or may not, nearest first. */
export function outsideFaults(stack: Stack, release: Stack, root: Consumer, system: SystemVersions): Loading[] {
  const { chains, linked } = loadOf(stack, root)
  const faults = (at: Consumer, wants: Want[]): Loading[] =>
    wants.map(({ isSure, clause }) => {
      const needs = [...(chains.get(at) ?? []).slice(1).map(({ name }) => name), clause].join(', which needs ')
      const reason = `${root.name} ${isSure ? 'cannot' : 'may not'} load: it needs ${needs}.`
      return { loads: isSure ? 'no' : 'unknown', at: at.name, reason }
    })
  const opened = isOnlyOpened(stack, root) ? [root, ...linked] : []
  return [
    ...linkedEdges(stack, root).flatMap((edge) =>
      faults(edge.asker, [...unlisted(release, edge), ...unmetVersions(edge, system)]),
    ),
    ...opened.flatMap((at) => (at.file.execStack ? faults(at, executableStack(system)) : [])),
  ]
}
