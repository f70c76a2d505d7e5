import { distinct, groupBy, oncePer, oncePerText, sortedDistinct } from '../collections'
import { loadBuilds } from '../db/builds'
import { loadComponents } from '../db/components'
import { listReleases, type StoredRelease } from '../db/releases'
import { absenceTestOfSnapshots } from '../db/snapshots'
import type { Db } from '../db/store'
import { findTypes, typePlaces, type TypePlace } from '../db/type-search'
import { fieldsOf } from '../drift/types/fields'
import { NotFoundError } from '../errors'
import { declarationsOf, type Build } from '../facts'
import { Scope } from '../release/headers/scope'
import { spell } from '../release/headers/spelling'
import type { TypeTimeline } from '../resources'
import { componentOfFolder } from '../rocm/components'
import { snapshotJson } from './releases'

type Entry = TypeTimeline['releases'][number]

/** `text` is equal for equal definitions. */
type Definition = Omit<Entry['declarations'][number], 'package' | 'version' | 'component'> & { text: string }

/** A typedef of one of the package's own structs or enums stands for that type. */
function definitionIn(scope: Scope, name: string): Definition | null {
  const typedef = scope.typedefs.get(name)
  const shape = scope.shape(typedef ? name : { tag: name })
  if ('tag' in shape && shape.tag.own) {
    const { tag } = shape
    const members =
      tag.kind === 'enum'
        ? tag.enumerators
        : fieldsOf(scope, tag).map((field) => ({ ...field, type: spell(field.type) }))
    const virtuals = tag.kind === 'record' && tag.virtuals?.map((method) => `${method.name} ${spell(method)}`)
    return {
      header: tag.header,
      knownAs: scope.knownAs(tag),
      kind: tag.kind === 'enum' ? 'enum' : tag.union ? 'union' : 'struct',
      size: tag.size,
      members: tag.size === null ? null : members.length,
      aliasOf: null,
      text: JSON.stringify([tag.size, members, virtuals]),
    }
  }
  if (!typedef) return null
  const size = 'tag' in shape ? shape.tag.size : 'size' in shape ? shape.size : null
  const aliasOf = spell(typedef.type)
  const text = `${size} ${aliasOf}`
  return { header: typedef.header, knownAs: name, kind: 'typedef', size, members: null, aliasOf, text }
}

interface State extends Omit<Entry, 'change'> {
  text: string
}

function changeSince(before: State | undefined, now: State): Entry['change'] {
  if (!before || now.presence === 'unknown') return null
  const since = before.snapshot
  if (before.presence !== now.presence) return { kind: now.presence === 'present' ? 'appeared' : 'vanished', since }
  return before.text === now.text ? null : { kind: 'changed', since }
}

export async function typeTimeline(db: Db, name: string): Promise<TypeTimeline> {
  const [timeline] = await typeTimelines(db, (each) => each === name)
  if (!timeline) throw new NotFoundError(`No header in the newest snapshot of a release declares a type "${name}"`)
  return timeline
}

export async function typeTimelines(db: Db, isWanted: (name: string) => boolean): Promise<TypeTimeline[]> {
  const [places, releases, components] = await Promise.all([typePlaces(db), listReleases(db), loadComponents(db)])
  const types = await findTypes(db, places, isWanted)
  const uses = types.flatMap(({ name, places }) => places.map(({ buildId }) => ({ name, buildId })))

  const definitions = new Map<string, Definition | null>()
  // One at a time, since a long history of an SDK's declarations would not fit in memory.
  for (const [id, own] of groupBy(uses, ({ buildId }) => buildId)) {
    for (const { api } of await loadBuilds(db, [id], ['types', 'declarations'])) {
      const scope = new Scope(api ? declarationsOf(api) : [])
      for (const name of distinct(own.map((use) => use.name)))
        definitions.set(`${id} ${name}`, definitionIn(scope, name))
    }
  }
  const provesAbsence = await absenceTestOfSnapshots(db)
  const ids = distinct(places.map(({ buildId }) => buildId))
  const builds = new Map((await loadBuilds(db, ids)).map((build, at) => [ids[at], build]))

  const buildsAt = (some: TypePlace[]): Build[] => some.flatMap(({ buildId }) => builds.get(buildId) ?? [])
  const byDistro = [...groupBy(releases, ({ distro }) => distro)]
  const heldIn = oncePer(({ distro, name }: StoredRelease) => {
    const here = places.filter((place) => place.distro === distro && place.release === name)
    return groupBy(buildsAt(here), (build) => components.ofBuild(distro, build))
  })
  const folderOwners = oncePerText((distro) =>
    oncePerText((header) => componentOfFolder(header, components.namesIn(distro))),
  )

  const entriesOf = (found: (typeof types)[number]): Entry[] =>
    byDistro.flatMap(([distro, ofDistro]) => {
      const componentOf = (build: Build): string => components.ofBuild(distro, build)
      const declaring = buildsAt(found.places)
      const names = new Set(declaring.map((build) => build.name))
      const owners = distinct(declaring.map(componentOf))

      const states = ofDistro.map((release): State => {
        const here = found.places.filter((place) => place.distro === distro && place.release === release.name)
        const declared = here.flatMap(({ buildId }) => {
          const build = builds.get(buildId)
          const definition = definitions.get(`${buildId} ${found.name}`)
          return build && definition ? { build, ...definition } : []
        })
        // A partial release may hold one of a component's header packages and not another.
        const witnesses = provesAbsence(release.current.id)
          ? owners.flatMap((owner) => heldIn(release).get(owner) ?? [])
          : [...heldIn(release).values()].flat().filter(({ name }) => names.has(name))
        const isSure = witnesses.length > 0 && witnesses.every(({ api }) => api?.failures.length === 0)
        return {
          snapshot: snapshotJson(release.current),
          presence: declared.length > 0 ? 'present' : isSure ? 'absent' : 'unknown',
          declarations: declared.map(({ build, text, ...definition }) => ({
            package: build.name,
            version: build.version,
            component: folderOwners(distro)(definition.header) ?? componentOf(build),
            ...definition,
          })),
          text: sortedDistinct(declared.map(({ text }) => text)).join('\n'),
        }
      })
      return states.map((state, at): Entry => {
        const { text, ...entry } = state
        const base = ofDistro[at]?.base
        const precedes = (other: number): boolean =>
          base ? ofDistro[other]?.name === base : other < at && ofDistro[other]?.base === null
        const before = states.findLast(({ presence }, other) => precedes(other) && presence !== 'unknown')
        return { ...entry, change: changeSince(before, state) }
      })
    })
  return types.map((found) => ({ name: found.name, releases: entriesOf(found) }))
}
