// Search and timelines. To ask the API about each of 100,000 names would take hours, so its views work on them together.
import { basename } from 'node:path'
import { compareText, distinct, groupBy } from '@/lib/collections'
import { loadBuilds } from '@/lib/db/builds'
import { listReleases } from '@/lib/db/releases'
import { namesOfLists, usesOfLists, type NameUse } from '@/lib/db/search'
import { loadStack } from '@/lib/db/stacks'
import type { Db, Store } from '@/lib/db/store'
import { demangle } from '@/lib/demangle'
import { librariesOf } from '@/lib/facts'
import {
  dataFile,
  OTHER_VERSION,
  requestOf,
  type Courses,
  type LibraryAnswers,
  type NameRow,
} from '@/lib/published/answers'
import { LONGEST_PUBLISHED_NAME } from '@/lib/published/manifest'
import { isWeak } from '@/lib/release/symbols'
import { heldLibraries } from '@/lib/views/library-hits'
import { sightingsOf } from '@/lib/views/symbol-presence'
import { firstOccurrences } from '@/lib/views/symbols'
import { courseOf, timelinesIn, type Timelines } from '@/lib/views/timeline'
import { typeHits } from '@/lib/views/type-hits'
import { typeTimelines } from '@/lib/views/type-timeline'
import type { Packs } from './packs'

const NAMES_A_SHARD = 10_000

/** `rank` is its place in the database's order. */
type RankedUse = NameUse & { rank: number }

/** Names that agree in all that a timeline is made of. Each group differs from its parent in one trait. */
interface Group {
  parent?: Group
  uses: RankedUse[]
}

async function groupsOfNames(db: Db, { byDistro, assessed }: Timelines): Promise<Map<string, Group>> {
  const groups = new Map<string, Group>()
  const split = (names: string[], uses: RankedUse[] = []): void => {
    const children = new Map<Group | undefined, Group>()
    for (const name of new Set(names.filter(({ length }) => length <= LONGEST_PUBLISHED_NAME))) {
      const parent = groups.get(name)
      if (!parent && uses.length === 0) continue
      const child = children.get(parent) ?? { parent, uses }
      children.set(parent, child)
      groups.set(name, child)
    }
  }
  const uses = (await usesOfLists(db)).map((use, rank) => ({ ...use, rank }))
  const byList = groupBy(uses, ({ namesHash }) => namesHash)
  for await (const [hash, names] of namesOfLists(db, [...byList.keys()])) split(names, byList.get(hash))
  const seen = new Set<string>()
  for (const id of distinct(uses.flatMap(({ role, buildId }) => (role === 'exports' ? buildId : [])))) {
    for (const { exports } of (await loadBuilds(db, [id], ['exports'])).flatMap(librariesOf)) {
      if (seen.has(exports.hash)) continue
      seen.add(exports.hash)
      for (const alike of groupBy(exports.items(), (each) => `${each.version} ${isWeak(each)}`).values())
        split(alike.map(({ name }) => name))
    }
  }
  for (const release of [...byDistro.values()].flat()) {
    for (const { symbols } of (await assessed(release)).findings) {
      for (const alike of groupBy(symbols, (symbol) => symbol.split('@')[1]).values())
        split(alike.map((symbol) => symbol.replace(/@.*/s, '')))
    }
  }
  return groups
}

/** In the database's order, and once for each binary, whose targets may have lists of their own. */
function usesOf(group: Group): NameUse[] {
  const all: RankedUse[] = []
  for (let each: Group | undefined = group; each; each = each.parent) all.push(...each.uses)
  return [...groupBy(all, ({ buildId, role, owner }) => `${buildId} ${role} ${owner}`).values()]
    .map((same) => ({
      ...same[0],
      targets: distinct(same.flatMap(({ targets }) => targets)),
      rank: Math.min(...same.map(({ rank }) => rank)),
    }))
    .sort((a, b) => a.rank - b.rank)
}

/** Gives the length of each shard's last name. */
export async function copySymbols(store: Store, packs: Packs): Promise<number[]> {
  const timelines = await timelinesIn(store)
  const groups = [...groupBy(await groupsOfNames(store.db, timelines), ([, group]) => group)].map(([group, own]) => ({
    uses: usesOf(group),
    names: own.map(([name]) => name),
  }))
  const occurrences = await firstOccurrences(
    store.db,
    groups.map(({ uses }) => uses),
  )
  occurrences.forEach((own, group) => packs.put(`occurrences/${group}`, own))
  for (const [
    group,
    {
      uses,
      names: [name = ''],
    },
  ] of groups.entries()) {
    const sightings = await sightingsOf(timelines.lookout, name, uses, new Map())
    const courses: Courses = []
    for (const version of distinct([null, ...sightings.providers.flatMap(({ versions }) => versions), OTHER_VERSION]))
      courses.push([version, await courseOf(timelines, sightings, name, version)])
    packs.put(`courses/${group}`, courses)
  }

  const names = groups
    .flatMap(({ names }, group) => names.map((name) => ({ name, group })))
    .sort((a, b) => a.name.length - b.name.length || compareText(a.name, b.name))
  const lengths: number[] = []
  for (let start = 0; start < names.length; start += NAMES_A_SHARD) {
    const shard = names.slice(start, start + NAMES_A_SHARD)
    const readable = await demangle(shard.map(({ name }) => name))
    const rows = shard.map(({ name, group }): NameRow => [name, readable.get(name) ?? null, group])
    packs.writeData(dataFile('names', lengths.length), JSON.stringify(rows))
    lengths.push(shard.at(-1)?.name.length ?? 0)
  }
  return lengths
}

export async function copyTypes(db: Db, packs: Packs): Promise<void> {
  packs.put('types', await typeHits(db, () => true))
  for (const timeline of await typeTimelines(db, () => true))
    packs.put(requestOf('/types/timeline', { name: timeline.name }), timeline)
}

export async function copyLibraries(db: Db, packs: Packs): Promise<void> {
  const known: { stem: string; name: string }[] = []
  for (const { current } of await listReleases(db)) {
    for (const { isLibrary, stem, name, file } of (await loadStack(db, current)).libraries)
      if (isLibrary) known.push(...[name, basename(file.path), `${stem}.so`].map((each) => ({ stem, name: each })))
  }
  for (const [stem, own] of groupBy(known, (each) => each.stem)) {
    const answers: LibraryAnswers = []
    for (const name of distinct(own.map((each) => each.name))) answers.push([name, await heldLibraries(db, name)])
    const others = answers[0]?.[1].map((hit) => ({ ...hit, hasName: false })) ?? []
    packs.put(`libraries/${stem}`, [...answers, [null, others]] satisfies LibraryAnswers)
  }
}
