import { AsyncLocalStorage } from 'node:async_hooks'
import { requireDistro } from '../rights'
import type { Token } from './generated/client'

const reader = new AsyncLocalStorage<Token>()

/** A baseline, a side or a cursor can name a snapshot of any distro, so the token goes along to where those are resolved. */
export function readingAs<T>(token: Token, work: () => T): T {
  return reader.run(token, work)
}

export function requireReadable(distro: string): void {
  const token = reader.getStore()
  if (token) requireDistro(token, distro)
}
