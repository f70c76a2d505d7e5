import { z } from 'zod'
import { oncePer } from '@/lib/collections'
import { setsOf } from '@/lib/db/packed-sets'
import type { Build, SetRole } from '@/lib/facts'
import { contentHash, setHash, type Column } from '@/lib/facts/fact-set'
import { SET_ITEMS } from '@/lib/facts/schema'
import { checkLimit } from '../limits'
import { checked, expect } from './parse-line'

const Names = z.compile(z.array(z.string()))
const NO_FIELDS = z.object({})

/** A column is its distinct values, and for each row the index of one. With one value, the rows may be left out. */
const columnsOf = oncePer((item: z.ZodObject): z.ZodType<Record<string, Column>> => {
  const column = (field: z.ZodType): z.ZodType<Column> =>
    z
      .tuple([z.compile(z.array(field).min(1)), z.custom<number[]>(Array.isArray)])
      .refine(([values, rows]) => rows.every((row) => Number.isInteger(row) && row >= 0 && row < values.length))
  const fields = Object.entries(item.shape).filter(([field]) => field !== 'name')
  // Older sets lack the column of a field that is optional.
  const columns = fields.map(([name, field]) => [
    name,
    field instanceof z.ZodOptional ? column(field.unwrap() as z.ZodType).optional() : column(field),
  ])
  return z.strictObject(Object.fromEntries(columns)) as z.ZodType<Record<string, Column>>
})

/** Holds the sets of one file to their hashes and schemas, and its builds to those sets. Nothing checks a set again later. */
export class SetChecker {
  private readonly nameCounts = new Map<string, number>()
  private readonly sets = new Map<string, { role: SetRole; count: number }>()

  names(hash: string, line: string): void {
    expect(contentHash(line) === hash, 'a list of names does not match its hash')
    const count = checked(Names, line).length
    checkLimit('kernels', count)
    this.nameCounts.set(hash, count)
  }

  set({ hash, names, role }: { hash: string; names: string; role: SetRole }, line: string): void {
    const count = this.nameCounts.get(names)
    expect(count !== undefined && setHash(names, line) === hash, 'a set does not match its hash')
    for (const [field, [, rows]] of Object.entries(checked(columnsOf(count > 0 ? SET_ITEMS[role] : NO_FIELDS), line)))
      expect([0, count].includes(rows.length), `${field}: ${rows.length} rows for ${count} names`)
    this.sets.set(hash, { role, count })
  }

  build(build: Build): void {
    for (const { set, role } of setsOf(build)) {
      const known = this.sets.get(set.hash)
      expect(
        set.count === 0 || (known?.count === set.count && SET_ITEMS[known.role] === SET_ITEMS[role]),
        `the ${role} of ${build.name} are absent`,
      )
    }
  }
}
