import { closure } from '../collections'
import { InputError } from '../errors'
import type { Db } from './store'

/** In the place of a base's name, it makes an overlay a release of its own again. */
export const NO_BASE = '@none'

interface Link {
  distro: string
  release: string
  base: string
}

export function listOverlays(db: Db, distro?: string): Promise<Link[]> {
  return db.$queryRaw`
    SELECT d.name AS distro, r.name AS release, r.base FROM "Release" r JOIN "Distro" d ON d.id = r."distroId"
    WHERE r.base IS NOT NULL AND d.name = coalesce(${distro ?? null}::text, d.name) ORDER BY r.id`
}

/** Whether an overlay lies on its base's newest snapshot, and has the indexes that a pull may since have renewed there. */
export async function isAbreast(db: Db, { distro, release }: Link): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT 1 AS found FROM "Release" r JOIN "Distro" d ON d.id = r."distroId" JOIN "Snapshot" s ON s.id = r."currentId"
    JOIN "Release" base ON base."distroId" = d.id AND base.name = r.base AND base."currentId" = s."baseId"
    JOIN "Snapshot" under ON under.id = s."baseId"
    WHERE d.name = ${distro} AND r.name = ${release} AND NOT EXISTS (
      SELECT each - 'source' FROM jsonb_array_elements(under.attachments -> 'indexes') each
      EXCEPT SELECT each - 'source' FROM jsonb_array_elements(s.attachments -> 'indexes') each)`
  return rows.length > 0
}

/** A release, its base, that one's base and so on. */
export function layersIn(links: Link[], distro: string, release: string): string[] {
  const basesOf = (name: string): string[] =>
    links.filter((each) => each.distro === distro && each.release === name).map(({ base }) => base)
  return [...closure([release], basesOf)]
}

export function refuseCycle(links: Link[], { distro, release, base }: Link): void {
  const layers = layersIn(links, distro, base)
  if (!layers.includes(release)) return
  const cycle = [release, ...layers.slice(0, layers.indexOf(release) + 1)]
  throw new InputError(`${distro} ${release} cannot be an overlay on itself: ${cycle.join(' on ')}`)
}

/** Gives a test of whether a source fills a release or one under it. One query serves any number of releases. */
export async function sourceTest(
  db: Db,
): Promise<(release: { distro: string; name: string }) => (source: { distro: string; release: string }) => boolean> {
  const overlays = await listOverlays(db)
  return ({ distro, name }) => {
    const layers = layersIn(overlays, distro, name)
    return (source) => source.distro === distro && layers.includes(source.release)
  }
}

export async function setBase(transaction: Db, distro: string, release: string, base: string | null): Promise<void> {
  if (base !== null) refuseCycle(await listOverlays(transaction, distro), { distro, release, base })
  await transaction.release.updateMany({ where: { name: release, distro: { name: distro } }, data: { base } })
}

export async function linkToBase(transaction: Db, id: number, baseId: number): Promise<void> {
  await transaction.snapshot.update({ where: { id }, data: { baseId }, select: { id: true } })
}
