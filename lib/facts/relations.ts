import { z } from 'zod'
import { maybeNumber, maybeText, texts } from './fields'

/** What a manifest says of other packages besides its dependencies, with versions, as the ecosystem spells it. */
export const DeclaredRelations = z.object({
  /** Those of the dependencies that are needed before it is unpacked. */
  preDepends: texts,
  provides: texts,
  conflicts: texts,
  breaks: texts,
  /** For dpkg it may overwrite their files. For pacman and eopkg it takes their place in an upgrade. */
  replaces: texts,
  obsoletes: texts,
  /** conda: what another package must meet if it is installed too. */
  constrains: texts,
  /** Debian's `Multi-Arch`. */
  multiArch: maybeText,
  /** conda tells the builds of one version apart by these two. */
  buildString: maybeText,
  buildNumber: maybeNumber,
})
export type DeclaredRelations = z.infer<typeof DeclaredRelations>

export function declaredRelations(stated: Partial<DeclaredRelations> = {}): DeclaredRelations {
  return {
    preDepends: [],
    provides: [],
    conflicts: [],
    breaks: [],
    replaces: [],
    obsoletes: [],
    constrains: [],
    multiArch: null,
    buildString: null,
    buildNumber: null,
    ...stated,
  }
}

/** An older scanner kept no versions of RPM's and eopkg's relations, and did not tell a conflict from a Replaces. */
export function hasExactRelations({ versions }: { versions: object }): boolean {
  return 'relations' in versions
}
