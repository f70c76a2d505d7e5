import type { Prisma } from './generated/client'

/** Postgres text holds no NUL and no lone surrogate, and a package's text may. */
export function storable<T>(value: T): T {
  const clean = (_: string, field: unknown): unknown =>
    typeof field === 'string' ? field.replaceAll(/[\0\p{Cs}]/gu, '\ufffd') : field
  return JSON.parse(JSON.stringify(value, clean)) as T
}

export function asJson(value: object): Prisma.InputJsonObject {
  return storable(value) as Prisma.InputJsonObject
}

/** Part of a list that runs from the newest ID to the oldest. */
export interface NewestFirst {
  before?: number
  take: number
}
