import type { PullState, Source } from '../generated/client'
import type { Db } from '../store'

type Identity = Pick<Source, 'name' | 'type' | 'distro' | 'release'>

export function lookUpSource(db: Db, name: string): Promise<(Source & { state: PullState | null }) | null> {
  return db.source.findUnique({ where: { name }, include: { state: true } })
}

export async function upsertSource(
  transaction: Db,
  source: Identity,
  times: Pick<Source, 'schedule' | 'nextPullAt' | 'staleAt'>,
): Promise<void> {
  const { name } = source
  await transaction.source.upsert({ where: { name }, create: { ...source, ...times }, update: times })
  await transaction.pullState.createMany({ data: { name, settings: '' }, skipDuplicates: true })
}

/** What is remembered of a source holds for one type and release only. Gives how many had another. */
export async function deleteMovedSources(transaction: Db, sources: Identity[]): Promise<number> {
  const elsewhere = sources.map(({ name, type, distro, release }) => ({ name, NOT: { type, distro, release } }))
  return (await transaction.source.deleteMany({ where: { OR: elsewhere } })).count
}

export async function deleteSources(transaction: Db, names: string[]): Promise<void> {
  await transaction.source.deleteMany({ where: { name: { in: names } } })
}
