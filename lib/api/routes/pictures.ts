import { z } from '@hono/zod-openapi'
import { arrivalsOf } from '../../db/components'
import { findDistro } from '../../db/distros'
import { NotFoundError } from '../../errors'
import { ComponentsPicture, FaultsPicture, ReleaseChanges } from '../../resources/pictures'
import { SideBySide, SizesPicture, TargetPicture, TargetsPicture } from '../../resources/pictures'
import { componentAcrossDistros, componentsPicture } from '../../views/pictures/components'
import { faultsPicture, releaseChanges } from '../../views/pictures/faults'
import { sizesPicture } from '../../views/pictures/sizes'
import { MOST_STEPS, USUAL_STEPS } from '../../views/pictures/steps'
import { targetPicture } from '../../views/pictures/target'
import { sideBySide, targetsPicture, type PictureQuery } from '../../views/pictures/targets'
import { component, name, ofDistro, ofRelease, RELEASE, target, flag } from '../parameters'
import type { Routes } from '../route'

const stepCount = z.coerce.number().int().min(1).max(MOST_STEPS)
const last = stepCount.default(USUAL_STEPS).describe('How many of the newest steps to give')
const axis = {
  release: name.optional().describe("Step through this release's snapshots. It is implied where there is no other"),
  last,
  component: component.optional(),
}

export const pictureRoutes: Routes = (add, { store, changes }) => {
  /** A picture of nothing would read as one in which nothing broke. */
  const known = async <Query extends PictureQuery>(query: Query): Promise<Query> => {
    const { distro, component } = query
    if (!component || (await arrivalsOf(store.db, component)).some((each) => each.distro === distro)) return query
    await findDistro(store.db, distro)
    throw new NotFoundError(`${distro} has no component "${component}"`)
  }
  add({
    path: '/distros/{distro}/drift/targets',
    operationId: 'getTargetsPicture',
    summary: 'For each processor and step, how much of the stack ships code, and which libraries lost or gained it',
    params: ofDistro,
    query: axis,
    result: TargetsPicture,
    handle: async (query) => targetsPicture(store, await known(query)),
  })
  add({
    path: '/distros/{distro}/drift/targets/{target}',
    operationId: 'getTargetPicture',
    summary: 'One processor over time: libraries, kernel families, layouts, spills and code size',
    params: { ...ofDistro, target },
    query: axis,
    result: TargetPicture,
    handle: async (query) => targetPicture(store, await known(query)),
  })
  add({
    path: '/distros/{distro}/drift/components',
    operationId: 'getComponentsPicture',
    summary: 'For each component and step: its version, new sonames, breaks in symbols and types, and whom they hit',
    params: ofDistro,
    query: axis,
    result: ComponentsPicture,
    handle: async (query) => componentsPicture(store, await known(query), changes),
  })
  add({
    path: '/distros/{distro}/drift/sizes',
    operationId: 'getSizesPicture',
    summary: 'For each target and step: installed and download bytes, and what grew much, with its cause',
    params: ofDistro,
    query: axis,
    result: SizesPicture,
    handle: async (query) => sizesPicture(store, await known(query)),
  })
  add({
    path: '/distros/{distro}/drift/faults',
    operationId: 'getFaultsPicture',
    summary: 'Which step brought each blocker, and which fixed it',
    params: ofDistro,
    query: axis,
    result: FaultsPicture,
    handle: async (query) => faultsPicture(store, await known(query), changes),
  })
  add({
    path: '/components/{name}/drift',
    operationId: 'getComponentDrift',
    summary: "One component's versions and breaks in every distro",
    params: { name: component },
    query: { last },
    result: z.object({ distros: z.array(ComponentsPicture) }),
    async handle(query) {
      const distros = await componentAcrossDistros(store, query.name, query.last, changes)
      if (distros.length === 0) throw new NotFoundError(`There is no component "${query.name}"`)
      return { distros }
    },
  })
  add({
    path: '/coverage',
    operationId: 'getSideBySide',
    summary: 'Which distro ships code for which processor, and at which ROCm version',
    query: { last: stepCount.default(1).describe("How many of each distro's newest releases to give") },
    result: SideBySide,
    handle: (query) => sideBySide(store, query.last),
  })
  add({
    path: `${RELEASE}/changes`,
    operationId: 'getReleaseChanges',
    summary: "The blockers that a release's newest snapshot brought and fixed, and whom they hit",
    params: ofRelease,
    query: { quick: flag.optional().describe('Leave drift out of `fixed`, since it takes a new comparison to prove') },
    result: ReleaseChanges,
    handle: (query) => releaseChanges(store, query, changes),
  })
}
