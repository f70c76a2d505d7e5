import { entryOf } from '../collections'
import type { Budget, DistroPolicy, Policy } from './schema'

export type { Budget, DistroPolicy, Policy }
export * from './severity'

const NO_POLICY: Policy = {
  targets: [],
  exclude: {},
  aliases: {},
  private: [],
  public: [],
  provided: [],
  exportLists: [],
  severity: {},
  macros: {},
  roles: {},
  budgets: {},
  components: {},
}

/** A release's own setting replaces the distro's setting of the same name. */
export function policyFor(distroPolicy: DistroPolicy | null, release: string | null = null): Policy {
  const { releases = {}, ...general } = distroPolicy ?? {}
  return { ...NO_POLICY, ...general, ...(release === null ? undefined : entryOf(releases, release)) }
}
