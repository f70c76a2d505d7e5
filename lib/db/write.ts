import type { PrismaClient } from './generated/client'
import type { Db } from './store'

/**
 * Runs a change that readers can see. Writers take turns, so event IDs are committed in order
 * and a cursor never skips one.
 */
export function write<T>(db: PrismaClient, change: (transaction: Db) => Promise<T>): Promise<T> {
  return db.$transaction(async (transaction) => {
    await transaction.instance.update({ where: { id: 1 }, data: { revision: { increment: 1 } } })
    return change(transaction)
  })
}
