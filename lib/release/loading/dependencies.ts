import { basename } from 'node:path'
import { closure, distinct, oncePer } from '../../collections'
import { globsMatcher } from '../../glob'
import { isHashedSoname, isRocmPackage, knownComponent, sonameStem } from '../../rocm/components'
import { isRocmName } from '../installing/places'
import type { Policy } from '../../policy'
import { isAllSeen, type Consumer, type Member, type Stack } from '../stack'

/** Libraries that a ROCm package may carry a private copy of, while its neighbours use the system's. */
const SYSTEM_LIBRARY =
  /^lib(LLVM|clang|LTO|Remarks|omp|gomp|OpenCL|drm|numa|elf|dw|z$|zstd|lzma|bz2|sqlite|tinfo|ncurses|stdc\+\+|c\+\+|gcc_s|boost|fmt|openblas|python)/

export function isSystemLibrary(stem: string): boolean {
  return SYSTEM_LIBRARY.test(stem)
}

export interface Need {
  name: string
  /**
   * `other-version`: the release has the library only under another soname.
   * `not-ingested`: it is part of ROCm, and the release holds nothing of it, or leaves it to another repository.
   */
  status: 'resolved' | 'other-version' | 'not-ingested' | 'external'
  /** The libraries that it resolves to, or that stand in its place at another version. */
  providers: Member[]
}

const providedBy = oncePer((policy: Policy) => globsMatcher(policy.provided))

/** Whether the policy says that another repository gives a library, by its soname, its stem or its component. */
export function isProvidedElsewhere({ policy, componentNames }: Stack, soname: string): boolean {
  return providedBy(policy)(soname, sonameStem(soname), knownComponent(soname, componentNames) ?? soname)
}

/** Whether a library is ROCm's, and not only one that ROCm needs or that was ingested beside it. */
export function isRocmLibrary({ componentNames }: Stack, { name, stem, build, isApplication }: Member): boolean {
  const isNamedSo = isRocmName(name, componentNames) || isRocmPackage(build.name, build.manifest.source)
  return isNamedSo && !isApplication && !isSystemLibrary(stem)
}

function needOf(stack: Stack, consumer: Consumer, name: string): Need {
  const provider = stack.resolve(name, consumer)
  if (provider) return { name, status: 'resolved', providers: [provider] }
  const stem = sonameStem(name)
  // A wheel's private copy is no other version of a library that is asked for by its usual name.
  const others = stack.libraries.filter(
    (member) =>
      member.stem === stem &&
      (isHashedSoname(name) || !isHashedSoname(member.name)) &&
      member.file.architecture === consumer.file.architecture &&
      (!consumer.isApplication || isRocmLibrary(stack, member)),
  )
  if (others.length > 0 && !isSystemLibrary(stem) && !isProvidedElsewhere(stack, name))
    return { name, status: 'other-version', providers: others }
  return { name, status: isRocmName(name, stack.componentNames) ? 'not-ingested' : 'external', providers: [] }
}

const needs = oncePer((stack: Stack) =>
  oncePer((consumer: Consumer) => consumer.file.needed.map((name) => needOf(stack, consumer, name))),
)

export function needsOf(stack: Stack, consumer: Consumer): Need[] {
  return needs(stack)(consumer)
}

export function isLacking(stack: Stack, { status, name }: Need): boolean {
  return status === 'not-ingested' && isAllSeen(stack) && !isProvidedElsewhere(stack, name)
}

const lackingStems = oncePer(
  (stack: Stack) =>
    new Set(
      stack.consumers
        .flatMap((consumer) => needsOf(stack, consumer))
        .flatMap((need) => (isLacking(stack, need) ? sonameStem(basename(need.name)) : [])),
    ),
)

/** Whether a path is one of a library that is needed and absent, which is the finding of those that need it. */
export function isOfLackingLibrary(stack: Stack, path: string): boolean {
  return /\.so(\.\d+)*$/.test(path) && lackingStems(stack).has(sonameStem(basename(path)))
}

function neededLibraries(stack: Stack, consumer: Consumer): Member[] {
  return consumer.file.needed.flatMap((name) => stack.resolve(name, consumer) ?? [])
}

/** The release's libraries that a consumer loads itself. HIP opens comgr with `dlopen`, which NEEDED does not show. */
export function directDependencies(stack: Stack, consumer: Consumer): Member[] {
  const linked = neededLibraries(stack, consumer)
  if (consumer.stem === 'libamdhip64' && !linked.some((member) => member.stem === 'libamd_comgr')) {
    const comgrs = stack.members.filter(
      (member) => member.stem === 'libamd_comgr' && member.file.architecture === consumer.file.architecture,
    )
    // With two of them, the facts do not say which one is opened.
    if (comgrs.length === 1) linked.push(...comgrs)
  }
  return distinct(linked).filter((member) => member !== consumer)
}

/** All that a consumer reaches by one kind of edge, nearest first. */
function reachedBy(edges: typeof directDependencies): typeof directDependencies {
  const reached = oncePer((stack: Stack) =>
    oncePer((consumer: Consumer) =>
      [...closure(edges(stack, consumer), (member) => edges(stack, member))].filter((member) => member !== consumer),
    ),
  )
  return (stack, consumer) => reached(stack)(consumer)
}

/** Every library of the release that is loaded with a consumer, nearest first. */
export const allDependencies = reachedBy(directDependencies)

/** For each package, the other packages that it links to, at whichever version the release has. */
export const packageDependencies = oncePer((stack: Stack) => {
  const graph = new Map(stack.builds.map((build) => [build.name, new Set<string>()]))
  for (const consumer of stack.consumers) {
    const providers = [
      ...needsOf(stack, consumer).flatMap((need) => need.providers),
      ...directDependencies(stack, consumer),
    ]
    for (const { build } of providers)
      if (build.name !== consumer.build.name) graph.get(consumer.build.name)?.add(build.name)
  }
  return graph
})

/** Each package's depth: 0 if it needs no other, else one more than the deepest that it needs. A cycle is cut where it closes. */
export const packageDepths = oncePer((stack: Stack) => {
  const graph = packageDependencies(stack)
  const depths = new Map<string, number>()
  const visit = (name: string): number => {
    const known = depths.get(name)
    if (known !== undefined) return known
    depths.set(name, -1)
    const depth = Math.max(-1, ...[...(graph.get(name) ?? [])].map(visit)) + 1
    depths.set(name, depth)
    return depth
  }
  for (const name of graph.keys()) visit(name)
  return depths
})

/** The libraries and programs that ask for a library by name. */
export function consumersOf(stack: Stack, library: Member): Consumer[] {
  return stack.consumers.filter(
    ({ file }) => file.architecture === library.file.architecture && file.needed.includes(library.name),
  )
}

/** The libraries whose symbols a consumer can bind to. One that is opened with `dlopen` is not among them. */
export const linkedLibraries = reachedBy(neededLibraries)
