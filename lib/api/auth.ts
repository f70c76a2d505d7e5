import type { MiddlewareHandler } from 'hono'
import type { Store } from '../db/store'
import { tokenName } from '../db/tokens'
import { problem } from './problem'
import type { Env } from './route'

/** Everything but a read needs a token, so that no route can forget to ask. */
export function writesNeedToken({ db }: Store): MiddlewareHandler<Env> {
  return async (context, next) => {
    if (context.req.method === 'GET' || context.req.method === 'HEAD') return next()
    const secret = /^Bearer +(\S+)$/i.exec(context.req.header('Authorization') ?? '')?.[1]
    const name = secret && (await tokenName(db, secret))
    if (!name) {
      const detail = secret
        ? 'The token is unknown or revoked.'
        : 'This needs a bearer token. Make one with `rocm-health token create NAME`.'
      return problem(401, detail, { headers: { 'WWW-Authenticate': 'Bearer' } })
    }
    context.set('tokenName', name)
    return next()
  }
}
