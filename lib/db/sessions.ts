import { randomBytes } from 'node:crypto'
import type { Db } from './store'
import { CredentialError, hashOf, inForce, type Token } from './tokens'

/** Stands for a token in a browser. It does not hold the token, so whoever takes it cannot write. */
export async function startSession(db: Db, token: Token, expiresAt: Date): Promise<string> {
  await db.session.deleteMany({ where: { expiresAt: { lte: new Date() } } })
  const secret = randomBytes(32).toString('base64url')
  await db.session.create({ data: { hash: hashOf(secret), tokenId: token.id, expiresAt } })
  return secret
}

export async function endSession(db: Db, secret: string): Promise<void> {
  await db.session.deleteMany({ where: { hash: hashOf(secret) } })
}

export async function findTokenOfSession(db: Db, secret: string): Promise<Token> {
  const session = await db.session.findUnique({ where: { hash: hashOf(secret) }, include: { token: true } })
  if (!session || session.expiresAt <= new Date()) throw new CredentialError('The session has ended. Sign in again.')
  return inForce(session.token)
}
