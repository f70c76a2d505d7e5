import type { Build } from '../../abi/facts'
import type { Stack } from '../../abi/stack'
import { findRelease, listReleases, select } from '../../db/releases'
import type { Attachments } from '../../db/snapshots'
import { fromJson } from '../../db/write'
import { NotFoundError } from '../../errors'
import { arrivalsOf, componentBuilds, listComponents, matchingComponents } from '../../views/components'
import { graphOf } from '../../views/graph'
import { loadStack } from '../../views/matrix'
import { libraryJson, packageDetail, packageJson } from '../../views/packages'
import { freshnessLookup, snapshotJson } from '../../views/releases'
import { pageByKey, pageOfSnapshots, pageParameters, selectPinned } from '../paging'
import { component, name, ofRelease, RELEASE, selection, snapshot, text } from '../parameters'
import type { Routes } from '../route'
import { pageOf } from '../schemas/common'
import { Component, ComponentBuild, Graph, Library, Package, PackageDetail, Rebuild } from '../schemas/packages'
import { Total } from '../schemas/symbols'

export function packageIn(stack: Stack, wanted: string, architecture?: string): Build {
  const build = stack.builds.find(
    (each) => each.name === wanted && (architecture ?? each.architecture) === each.architecture,
  )
  if (!build) throw new NotFoundError(`The release has no package "${wanted}"`)
  return build
}

const filters = {
  snapshot,
  component: component.optional(),
  q: text.optional().describe('Part of the name'),
  ...pageParameters,
}

function filterOf(query: {
  component?: string | undefined
  q?: string | undefined
}): (row: { name: string; component: string }) => boolean {
  return (row) =>
    (query.component ?? row.component) === row.component &&
    row.name.toLowerCase().includes(query.q?.toLowerCase() ?? '')
}

export const packageRoutes: Routes = (add, { store }) => {
  const { db } = store
  add({
    path: `${RELEASE}/packages`,
    operationId: 'listPackages',
    summary: "A release's packages",
    params: ofRelease,
    query: filters,
    result: pageOf(Package).extend({ total: Total }),
    async handle(query) {
      const selected = await selectPinned(db, query)
      const { builds } = await loadStack(db, selected.snapshot)
      return pageOfSnapshots(builds.map(packageJson), query, [selected.snapshot], filterOf(query))
    },
  })
  add({
    path: `${RELEASE}/packages/{name}`,
    operationId: 'getPackage',
    summary: 'A package with its manifest and libraries',
    params: { ...ofRelease, name },
    query: { snapshot, architecture: name.optional() },
    result: PackageDetail,
    async handle(query) {
      const selected = await select(db, query)
      const [stack, freshnessOf] = await Promise.all([loadStack(db, selected.snapshot), freshnessLookup(db)])
      const detail = packageDetail(stack, packageIn(stack, query.name, query.architecture))
      return { ...detail, snapshot: snapshotJson(selected.snapshot), freshness: freshnessOf(selected.release) }
    },
  })
  add({
    path: `${RELEASE}/libraries`,
    operationId: 'listLibraries',
    summary: "A release's libraries",
    params: ofRelease,
    query: filters,
    result: pageOf(Library).extend({ total: Total }),
    async handle(query) {
      const selected = await selectPinned(db, query)
      const stack = await loadStack(db, selected.snapshot)
      const libraries = stack.members.filter(({ isLibrary }) => isLibrary).map((member) => libraryJson(stack, member))
      return pageOfSnapshots(libraries, query, [selected.snapshot], filterOf(query))
    },
  })
  add({
    path: `${RELEASE}/graph`,
    operationId: 'getGraph',
    summary: 'Which package needs which, what breaks, and the order in which to rebuild',
    params: ofRelease,
    query: selection,
    result: Graph,
    handle: async (query) => graphOf(store, await select(db, query)),
  })
  add({
    path: '/components',
    operationId: 'listComponents',
    summary: 'The components, with their packages across distros',
    query: { q: text.optional().describe("Part of the component's or a package's name"), ...pageParameters },
    result: pageOf(Component),
    handle: async (query) =>
      pageByKey(matchingComponents(await listComponents(db), query.q ?? ''), query, (each) => each.name),
  })
  add({
    path: '/components/{name}/builds',
    operationId: 'listComponentBuilds',
    summary: "A component's history: each of its builds in each release, by distro and oldest first",
    params: { name: component },
    query: { distro: name.optional(), ...pageParameters },
    result: pageOf(ComponentBuild),
    async handle(query) {
      const arrivals = await arrivalsOf(db, query.name)
      if (arrivals.length === 0) throw new NotFoundError(`There is no component "${query.name}"`)
      const page = pageByKey(
        arrivals.filter(({ distro }) => (query.distro ?? distro) === distro),
        query,
        ({ id, buildId }) => `${id} ${buildId}`,
      )
      return { ...page, items: await componentBuilds(db, page.items) }
    },
  })
  add({
    path: '/rebuilds',
    operationId: 'listRebuilds',
    summary: 'How rebuilds of libraries differed, for each target',
    query: { distro: name.optional(), release: name.optional(), ...pageParameters },
    result: pageOf(Rebuild),
    async handle(query) {
      const { distro, release } = query
      const all = distro && release ? [await findRelease(db, distro, release)] : await listReleases(db, distro)
      const snapshots = all.filter((each) => (release ?? each.name) === each.name).map(({ current }) => current)
      const rows = await db.snapshot.findMany({
        where: { id: { in: snapshots.map(({ id }) => id) } },
        select: { id: true, attachments: true },
      })
      const held = new Map(rows.map(({ id, attachments }) => [id, fromJson<Attachments>(attachments).rebuilds]))
      const rebuilds = snapshots.flatMap((each) =>
        (held.get(each.id) ?? []).map(({ source, ...rebuild }) => ({ ...rebuild, snapshot: snapshotJson(each) })),
      )
      return pageByKey(rebuilds, query, ({ snapshot: of, library }) => `${of.distro}/${of.release}/${library}`)
    },
  })
}
