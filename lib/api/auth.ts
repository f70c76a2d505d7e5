import type { Context, MiddlewareHandler } from 'hono'
import { getCookie } from 'hono/cookie'
import { auth as basicCredentials } from 'hono/utils/basic-auth'
import { readingAs } from '../db/reader'
import { findTokenOfSession } from '../db/sessions'
import type { Db } from '../db/store'
import { CredentialError, findToken, type Token } from '../db/tokens'
import type { Services } from './context'
import type { Env } from './route'

export const SESSION_COOKIE = 'rocm-health-session'

export function isRead({ req }: Context): boolean {
  return req.method === 'GET' || req.method === 'HEAD'
}

/** A browser sends cookies and passwords by itself, whichever site asks it to, so those serve no write. */
export async function tokenOf(db: Db, context: Context): Promise<Token> {
  const { req } = context
  const bearer = /^Bearer +(\S+)$/i.exec(req.header('Authorization') ?? '')?.[1]
  const secret = bearer ?? (isRead(context) ? basicCredentials(req.raw)?.password : undefined)
  if (secret) return findToken(db, secret)
  const isSignOut = req.method === 'DELETE' && req.path === '/api/v1/session'
  const session = (isRead(context) || isSignOut) && getCookie(context, SESSION_COOKIE)
  if (session) return findTokenOfSession(db, session)
  const subject = isRead(context) ? 'Reading from this server' : 'This'
  throw new CredentialError(`${subject} needs a bearer token. Make one with \`rocm-health token create NAME\`.`)
}

/** Everything but an open read needs a token, so that no route can forget to ask. */
export function authenticated({ store, reads }: Services): MiddlewareHandler<Env> {
  return async (context, next) => {
    if (isRead(context) && reads !== 'token') return next()
    const token = await tokenOf(store.db, context)
    context.set('token', token)
    context.set('tokenName', token.name)
    return reads === 'token' ? readingAs(token, next) : next()
  }
}
