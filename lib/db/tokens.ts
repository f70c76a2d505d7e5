import { hash, randomBytes } from 'node:crypto'
import { InputError, NotFoundError } from '../errors'
import type { Db } from './store'

/** A token is 256 random bits, so a plain hash is as hard to reverse as a slow one. */
function hashOf(secret: string): string {
  return hash('sha256', secret)
}

/** The secret is returned once and never stored. */
export async function createToken(db: Db, name: string): Promise<string> {
  if (!name.trim()) throw new InputError('A token needs a name')
  if (await db.token.findFirst({ where: { name, revokedAt: null } }))
    throw new InputError(`There is already a token named "${name}"`)
  const secret = `rh_${randomBytes(32).toString('base64url')}`
  await db.token.create({ data: { name, hash: hashOf(secret) } })
  return secret
}

export async function revokeToken(db: Db, name: string): Promise<void> {
  const { count } = await db.token.updateMany({ where: { name, revokedAt: null }, data: { revokedAt: new Date() } })
  if (count === 0) throw new NotFoundError(`There is no active token named "${name}"`)
}

/** The name of a token that is in force, or null. */
export async function tokenName(db: Db, secret: string): Promise<string | null> {
  return (await db.token.findFirst({ where: { hash: hashOf(secret), revokedAt: null } }))?.name ?? null
}
