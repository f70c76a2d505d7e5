import { hash, randomBytes } from 'node:crypto'
import { InputError, NotFoundError } from '../errors'
import type { Scope } from '../rights'
import type { Token } from './generated/client'
import { checkName } from './releases'
import type { Db } from './store'

export type { Token }

export interface Rights {
  scopes?: Scope[]
  distro?: string
  expiresAt?: Date
}

/** The token is not one that is in force. */
export class CredentialError extends InputError {}

/** A token is 256 random bits, so a plain hash is as hard to reverse as a slow one. */
export function hashOf(secret: string): string {
  return hash('sha256', secret)
}

/** The secret is returned once and never stored. Without `rights`, it may do everything for good. */
export async function createToken(db: Db, name: string, { scopes, distro, expiresAt }: Rights = {}): Promise<string> {
  if (!name.trim()) throw new InputError('A token needs a name')
  if (distro !== undefined) checkName('distro', distro)
  if (expiresAt && !(expiresAt > new Date())) throw new InputError("A token's expiry must be a date in the future")
  if ((await db.token.findMany({ where: { name } })).some((token) => tokenState(token) === 'active'))
    throw new InputError(`There is already a token named "${name}"`)
  const secret = `rh_${randomBytes(32).toString('base64url')}`
  await db.token.create({ data: { name, hash: hashOf(secret), scopes, distro, expiresAt } })
  return secret
}

export async function revokeToken(db: Db, name: string): Promise<void> {
  const { count } = await db.token.updateMany({ where: { name, revokedAt: null }, data: { revokedAt: new Date() } })
  if (count === 0) throw new NotFoundError(`There is no active token named "${name}"`)
}

export function listTokens(db: Db): Promise<Token[]> {
  return db.token.findMany({ orderBy: { id: 'asc' } })
}

export function tokenState({ revokedAt, expiresAt }: Token): 'active' | 'expired' | 'revoked' {
  return revokedAt ? 'revoked' : expiresAt && expiresAt <= new Date() ? 'expired' : 'active'
}

export function inForce(token: Token | null): Token {
  if (!token || token.revokedAt) throw new CredentialError('The token is unknown or revoked.')
  if (tokenState(token) === 'expired')
    throw new CredentialError(`The token "${token.name}" expired at ${token.expiresAt?.toISOString()}.`)
  return token
}

export async function findToken(db: Db, secret: string): Promise<Token> {
  return inForce(await db.token.findUnique({ where: { hash: hashOf(secret) } }))
}
