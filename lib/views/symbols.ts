import { sortedTargets } from '../rocm/targets'
import type { Occurrence, SymbolHit } from '../resources'
import { ascendingDistinct, distinct, groupBy } from '../collections'
import { loadComponents, type Components } from '../db/components'
import type { PrismaClient } from '../db/generated/client'
import type { StoredRelease } from '../db/releases'
import { usesOfNames, type NameRow, type NameUse } from '../db/search'

const SHOWN_OCCURRENCES = 20
const ALL = 2 ** 31 - 1
const ROLES = { exports: 'export', imports: 'import', kernels: 'kernel' } as const

function isImport({ role }: NameUse): boolean {
  return role === 'imports'
}

export function occurrenceOf(
  use: NameUse,
  { distro, release }: Omit<Place, 'buildId'>,
  components: Components,
): Occurrence {
  const { version, owner, role, targets } = use
  return {
    distro,
    release,
    package: use.name,
    version,
    component: components.of(distro, use),
    library: owner,
    role: ROLES[role],
    targets: sortedTargets(targets),
  }
}

interface Place {
  buildId: number
  distro: string
  release: string
}

/**
 * For each list of uses, its first `most` occurrences in the releases' newest snapshots: by distro, and newest first. The
 * releases are visited in that order until there are enough, so a longer history costs nothing for a name that is current.
 */
async function occurrencesOf(db: PrismaClient, lists: NameUse[][], most: number): Promise<Occurrence[][]> {
  // The names of one library lie in the same builds.
  const keys = lists.map((uses) => `{${ascendingDistinct(uses.map(({ buildId }) => buildId))}}`)
  const [places, components] = await Promise.all([
    db.$queryRaw<(Place & { key: string })[]>`
      SELECT key, "buildId", distro, release FROM unnest(${distinct(keys).filter((key) => key !== '{}')}::text[]) AS key, LATERAL (
        SELECT "buildId", distro, release, position FROM (
          SELECT d.name AS distro, r.name AS release, r.position, r."currentId" FROM "Release" r JOIN "Distro" d ON d.id = r."distroId"
          ORDER BY d.name, r.position DESC OFFSET 0) AS r, LATERAL (
          SELECT "buildId" FROM "SnapshotBuild"
          WHERE "snapshotId" = r."currentId" AND "buildId" = ANY (key::int[]) AND NOT shadowed ORDER BY "buildId" OFFSET 0) AS held
        ORDER BY distro, position DESC LIMIT ${most}) AS place
      ORDER BY distro, position DESC, "buildId"`,
    loadComponents(db),
  ])
  const byKey = groupBy(places, ({ key }) => key)
  return lists.map((uses, at) => {
    const byBuild = groupBy(uses, ({ buildId }) => buildId)
    return (byKey.get(keys[at] ?? '') ?? []).flatMap((place) =>
      (byBuild.get(place.buildId) ?? []).map((use) => occurrenceOf(use, place, components)),
    )
  })
}

export async function importersOf(db: PrismaClient, { id }: NameRow, releases: StoredRelease[]): Promise<Occurrence[]> {
  const [all = []] = await occurrencesOf(db, [(await usesOfNames(db, [id])).filter(isImport)], ALL)
  const wanted = new Set(releases.map(({ distro, name }) => `${distro}/${name}`))
  return all.filter(({ distro, release }) => wanted.has(`${distro}/${release}`))
}

/** Each name with its first few occurrences, providers before importers. */
export async function symbolHits(db: PrismaClient, names: NameRow[]): Promise<SymbolHit[]> {
  const uses = await usesOfNames(
    db,
    names.map(({ id }) => id),
  )
  const byName = groupBy(uses, ({ nameId }) => nameId)
  const lists = names.flatMap(({ id }) => {
    const own = byName.get(id) ?? []
    return [own.filter((use) => !isImport(use)), own.filter(isImport)]
  })
  const found = await occurrencesOf(db, lists, SHOWN_OCCURRENCES)
  return names.map(({ name, demangled }, at) => ({
    name,
    demangled,
    occurrences: found
      .slice(at * 2, at * 2 + 2)
      .flat()
      .slice(0, SHOWN_OCCURRENCES),
  }))
}
