import { randomBytes } from 'node:crypto'
import { NotFoundError } from '../errors'
import { fromBlob, toBlob } from './blobs'
import type { CompatTable } from './generated/client'
import type { Database, Db } from './store'
import { storable } from './values'
import { write } from './write'

export type { CompatTable }

type Unpacked = Omit<CompatTable, 'answers'> & { answers: unknown }

export async function packedTable(table: Unpacked): Promise<CompatTable> {
  return { ...table, createdBy: storable(table.createdBy), answers: await toBlob(JSON.stringify(table.answers)) }
}

/** Gives its key. */
export async function insertCompatTable(db: Database, answers: object, createdBy: string): Promise<string> {
  const data = await packedTable({ key: randomBytes(10).toString('hex'), createdBy, createdAt: new Date(), answers })
  await write(db, (transaction) => transaction.compatTable.create({ data, select: { key: true } }))
  return data.key
}

export function absentTable(key: string): never {
  throw new NotFoundError(`There is no table "${key}". Send the file again.`)
}

export async function findCompatTable(db: Db, key: string): Promise<Unpacked> {
  const row = (await db.compatTable.findUnique({ where: { key } })) ?? absentTable(key)
  return { ...row, answers: JSON.parse(fromBlob(row.answers)) }
}

export async function deleteCompatTable(db: Database, key: string): Promise<void> {
  const { count } = await write(db, (transaction) => transaction.compatTable.deleteMany({ where: { key } }))
  if (count === 0) absentTable(key)
}

export async function* compatTables(db: Db): AsyncGenerator<Unpacked> {
  for (const { key } of await db.compatTable.findMany({ select: { key: true }, orderBy: { createdAt: 'asc' } }))
    yield findCompatTable(db, key)
}

export async function restoreCompatTables(transaction: Db, data: CompatTable[]): Promise<void> {
  await transaction.compatTable.createMany({ data, skipDuplicates: true })
}
