import type { Build, DwarfCopy } from '../facts'
import type { Db } from './store'

/** They go by the package's hash, since each of its rows with other types waits for the same DWARF. */
export async function storeDwarfCopies(db: Db, buildId: number, { id, debug }: Build): Promise<void> {
  const copies = debug.flatMap(({ path, copy }) => (copy ? { buildId, path, ...copy } : []))
  if (copies.length === 0 || (await db.dwarfCopy.count({ where: { build: { hash: id } } })) > 0) return
  await db.dwarfCopy.createMany({ data: copies, skipDuplicates: true })
}

export function loadDwarfCopy(db: Db, { id }: Build, path: string): Promise<DwarfCopy | null> {
  return db.dwarfCopy.findFirst({ where: { path, build: { hash: id } }, omit: { buildId: true, path: true } })
}

export async function dropDwarfCopies(db: Db, { id }: Build): Promise<void> {
  await db.dwarfCopy.deleteMany({ where: { build: { hash: id } } })
}
