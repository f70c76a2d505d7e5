import { sortedTargets } from '../abi/targets'
import type { Occurrence, SymbolHit } from '../api/schemas'
import { distinct, groupBy } from '../collections'
import type { PrismaClient } from '../db/generated/client'
import { usesOfNames, type NameRow, type NameUse } from '../db/search'

const SHOWN_OCCURRENCES = 20
const ROLES = { exports: 'export', imports: 'import', kernels: 'kernel' } as const

export function occurrenceOf(use: NameUse, { distro, release }: { distro: string; release: string }): Occurrence {
  const { version, component, owner, role, targets } = use
  return {
    distro,
    release,
    package: use.package,
    version,
    component,
    library: owner,
    role: ROLES[role],
    targets: sortedTargets(targets),
  }
}

/** Where uses stand in the newest snapshots of releases: by distro, newest release first. */
export async function currentOccurrences(
  db: PrismaClient,
  uses: NameUse[],
): Promise<{ nameId: number; occurrence: Occurrence }[]> {
  const byBuild = groupBy(uses, ({ buildId }) => buildId)
  const places = await db.$queryRaw<{ buildId: number; distro: string; release: string }[]>`
    SELECT held."buildId", d.name AS distro, r.name AS release
    FROM "SnapshotBuild" held JOIN "Release" r ON r."currentId" = held."snapshotId" JOIN "Distro" d ON d.id = r."distroId"
    WHERE held."buildId" = ANY (${distinct(byBuild.keys())}::int[]) AND NOT held.shadowed ORDER BY d.name, r.position DESC, held."buildId"`
  return places.flatMap((place) =>
    (byBuild.get(place.buildId) ?? []).map((use) => ({ nameId: use.nameId, occurrence: occurrenceOf(use, place) })),
  )
}

export async function symbolHits(db: PrismaClient, names: NameRow[]): Promise<SymbolHit[]> {
  const uses = await usesOfNames(
    db,
    names.map(({ id }) => id),
  )
  const byName = groupBy(await currentOccurrences(db, uses), ({ nameId }) => nameId)
  return names.map(({ id, name, demangled }) => {
    const occurrences = (byName.get(id) ?? []).map(({ occurrence }) => occurrence)
    const providersFirst = occurrences.sort((a, b) => Number(a.role === 'import') - Number(b.role === 'import'))
    return { name, demangled, occurrences: providersFirst.slice(0, SHOWN_OCCURRENCES) }
  })
}
