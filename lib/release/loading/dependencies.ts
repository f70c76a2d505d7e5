// The load graph read backwards, and by package.
import { basename } from 'node:path'
import { distinct } from '../../collections'
import { derived } from '../../memo'
import { sonameStem } from '../../rocm/components'
import type { AttributedBuild } from '../attribution'
import { inBinaryOrder, type Consumer, type Member } from '../binaries'
import { lookup } from '../lookup'
import { buildsDerivedBy, consumersIn, type Stack } from '../stack'
import { edgesFrom, isLacking, needsOf } from './edges'
import { loadOf } from './graph'

function needsIn(stack: Stack, build: AttributedBuild): ReturnType<typeof needsOf> {
  return consumersIn(stack, build).flatMap((consumer) => needsOf(stack, consumer))
}

const linkers = buildsDerivedBy<Consumer>((stack, build) =>
  distinct(needsIn(stack, build).flatMap(({ library }) => library ?? [])),
)

export const isLinkedTo = derived((stack: Stack, consumer: Consumer) => linkers(stack, consumer).length > 0)

/** The binaries of a package that load each library. */
const usersIn = derived((stack: Stack, build: AttributedBuild): Map<Consumer, Consumer[]> => {
  const users = new Map<Consumer, Consumer[]>()
  for (const user of consumersIn(stack, build))
    for (const library of loadOf(stack, user).libraries) if (!users.get(library)?.push(user)) users.set(library, [user])
  return users
})

const loadingBuilds = buildsDerivedBy<Consumer>((stack, build) => [...usersIn(stack, build).keys()])

/** The binaries that load a library, directly or through others. */
export const usersOf = derived((stack: Stack, library: Consumer): Consumer[] =>
  loadingBuilds(stack, library)
    .flatMap((build) => usersIn(stack, build).get(library) ?? [])
    .sort(inBinaryOrder),
)

const lackingStem = buildsDerivedBy((stack, build) =>
  distinct(needsIn(stack, build).flatMap((need) => (isLacking(stack, need) ? sonameStem(basename(need.name)) : []))),
)

/** Whether a path is one of a library that is needed and absent, which is the finding of those that need it. */
export function isOfLackingLibrary(stack: Stack, path: string): boolean {
  return /\.so(\.\d+)*$/.test(path) && lackingStem(stack, sonameStem(basename(path))).length > 0
}

const needing = lookup(consumersIn, ({ file }) => file.needed)

/** The libraries and programs that ask for a library by name. */
export function consumersOf(stack: Stack, library: Member): Consumer[] {
  return needing(stack, library.name)
    .filter(({ file }) => file.architecture === library.file.architecture)
    .sort(inBinaryOrder)
}

/** The other packages that a package loads, at whichever version the release has. */
export const neededPackages = derived((stack: Stack, build: AttributedBuild): string[] => {
  const providers = consumersIn(stack, build)
    .flatMap((consumer) => edgesFrom(stack, consumer))
    .flatMap(({ kind, providers }) => (kind === 'optional' ? [] : providers))
  return distinct(providers.map((each) => each.build.name)).filter((name) => name !== build.name)
})

export const packageDependencies = derived((stack: Stack) => {
  const graph = new Map<string, Set<string>>()
  for (const build of stack.builds)
    graph.set(build.name, new Set([...(graph.get(build.name) ?? []), ...neededPackages(stack, build)]))
  return graph
})

/** Each package's depth: 0 if it needs no other, else one more than the deepest that it needs. A cycle is cut where it closes. */
export const packageDepths = derived((stack: Stack) => {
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
