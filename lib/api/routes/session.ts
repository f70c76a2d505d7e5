import { deleteCookie, setCookie } from 'hono/cookie'
import { sessionFor, type Token } from '../../db/tokens'
import { Session } from '../../resources/session'
import { SESSION_COOKIE } from '../auth'
import { publicUrl } from '../public-url'
import type { Routes } from '../route'

const SESSION_MS = 14 * 86_400_000

function sessionJson(token: Token | undefined): Session {
  if (!token) return { token: null }
  const { name, scopes, distro, expiresAt } = token
  return { token: { name, scopes, distro, expiresAt: expiresAt?.toISOString() ?? null } }
}

export const sessionRoutes: Routes = (add, { trustProxy }) => {
  add({
    path: '/session',
    operationId: 'getSession',
    summary: 'The token that this request reads with',
    result: Session,
    isLive: true,
    handle: (_, context) => sessionJson(context.get('token')),
  })
  add({
    method: 'post',
    scope: 'read',
    path: '/session',
    operationId: 'signIn',
    summary: 'Check a token, and set a cookie that reads in its name',
    result: Session,
    handle(_, context) {
      const token = context.get('token') as Token
      const expires = new Date(Date.now() + SESSION_MS)
      const secure = publicUrl(context, trustProxy).protocol === 'https:'
      // With `Strict`, a link in a pull request would always open the sign-in page.
      const options = { httpOnly: true, sameSite: 'Lax', secure, expires } as const
      setCookie(context, SESSION_COOKIE, sessionFor(token, expires), options)
      return sessionJson(token)
    },
  })
  add({
    method: 'delete',
    scope: 'read',
    path: '/session',
    operationId: 'signOut',
    summary: 'Clear the cookie',
    result: Session,
    handle(_, context) {
      deleteCookie(context, SESSION_COOKIE)
      return { token: null }
    },
  })
}
