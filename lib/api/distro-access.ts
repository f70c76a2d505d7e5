import type { Token } from '../db/tokens'
import { requireDistro } from '../rights'

/** They tell nothing about stored data, or filter it by the reader themselves. */
const ABOUT_NO_DISTRO = /^\/(checks|distros|session|targets|targets\/\{target\})$/

interface Guarded<Input> {
  path: string
  params?: object
  query?: object
  distroOf?(input: Input): Promise<string | undefined>
}

/**
 * Holds a token of one distro to that distro, and gives the input to go on with. A route that can filter by distro is
 * made to, and one that is not known to keep to a distro is refused.
 */
export async function withinDistro<Input extends { distro?: string }>(
  token: Token | undefined,
  route: Guarded<Input>,
  input: Input,
): Promise<Input> {
  if (!token?.distro) return input
  const fields = { ...route.params, ...route.query }
  if ('distro' in fields) {
    requireDistro(token, input.distro ?? token.distro)
    return { ...input, distro: token.distro }
  }
  // The sides of a comparison are checked as they are resolved.
  if (ABOUT_NO_DISTRO.test(route.path) || ('from' in fields && 'to' in fields)) return input
  requireDistro(token, route.distroOf ? ((await route.distroOf(input)) ?? token.distro) : null)
  return input
}
