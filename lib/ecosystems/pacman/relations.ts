// alpm-package-relation(7).
import { commonRelations } from '../common-relations'
import { boundedTerm, type Term } from '../relation'
import { comparePacmanVersions } from './version-order'

/** The release counts only where both versions have one. */
function compare(a: string, b: string): number {
  const cut = (version: string): string =>
    a.includes('-') && b.includes('-') ? version : version.replace(/-[^-]*$/, '')
  return comparePacmanVersions(cut(a), cut(b))
}

/** An optional dependency ends in `: why`. */
function parse(relation: string): Term | null {
  const [, name, comparison, version] = /^([^\s<=>]+?)(?:(<=|>=|[<=>])(\S+?))?(?:: .*)?$/s.exec(relation) ?? []
  return name ? boundedTerm(name, comparison && version ? { comparison, version } : null, compare) : null
}

export const relations = commonRelations({
  parse,
  // alpm-soname(7): `lib:liba.so.1`.
  plainName: (name) => name.replace(/^\w+:/, ''),
  runtimes: { glibc: ['glibc'], 'libstdc++': ['libstdc++', 'gcc-libs'], libgcc: ['libgcc', 'gcc-libs'] },
})
