// What a token may do. The command line checks this too, without the database.
import { InputError } from './errors'

/** Every token may read, and `admin` includes the others. */
export const SCOPES = ['read', 'candidates', 'uploads', 'waivers', 'admin'] as const
export type Scope = (typeof SCOPES)[number]

/** The token is in force, and may not do this. */
export class RightsError extends InputError {}

export function requireScope({ name, scopes }: { name: string; scopes: string[] }, scope: Scope): void {
  if (scope === 'read' || scopes.includes(scope) || scopes.includes('admin')) return
  throw new RightsError(`This needs the scope "${scope}", and the token "${name}" has only: ${scopes.join(', ')}.`)
}

/** Null stands for something that concerns every distro. */
export function requireDistro({ name, distro }: { name: string; distro: string | null }, wanted: string | null): void {
  if (distro === null || distro === wanted) return
  const subject = wanted === null ? 'this spans all distros' : 'this belongs to another'
  throw new RightsError(`The token "${name}" serves only the distro "${distro}", and ${subject}.`)
}
