import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { secureHeaders } from 'hono/secure-headers'
import { packagePath } from '../paths'

/** Next's pages carry inline scripts and styles. Nothing may come from another origin. */
const POLICY = {
  defaultSrc: ["'self'", "'unsafe-inline'", 'data:', 'blob:'],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  frameAncestors: ["'self'"],
}

/** The pages, as Next exported them: `/matrix` is `matrix.html`. */
export function createSite(): Hono {
  const root = packagePath('dist', 'site')
  return new Hono()
    .use(
      secureHeaders({
        contentSecurityPolicy: POLICY,
        strictTransportSecurity: false,
        crossOriginOpenerPolicy: false,
        originAgentCluster: false,
      }),
      compress(),
    )
    .use(async (context, next) => {
      await next()
      const isHashed = context.res.ok && context.req.path.startsWith('/_next/static/')
      context.header('Cache-Control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache')
    })
    .get('*', serveStatic({ root, rewriteRequestPath: (path) => path.replace(/^(\/[\w-]+)\/?$/, '$1.html') }))
    .all('*', async (context) => context.html(await readFile(join(root, '404.html'), 'utf8'), 404))
}
