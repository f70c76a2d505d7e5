// Debian Policy 7.1, and deb-control(5) for the architecture after a name.
import { packageArchitecture } from '../architectures'
import { commonRelations } from '../common-relations'
import { anyOf, boundedTerm, type Term } from '../relation'
import { compareDebianVersions } from './version-order'

const TERM = /^([^\s:(),<=>]+)(?::([\w-]+))?\s*(?:\(\s*(<<|<=|>=|>>|[<=>])?\s*([^\s()<=>]+)\s*\))?$/

/** dpkg still takes `<` and `>`, which are not strict. */
const COMPARISONS: Record<string, string> = { '<<': '<', '>>': '>', '<': '<=', '>': '>=' }

const QUALIFIERS = new Map([
  ['any', 'any'],
  ['all', 'native'],
])

function termOf(text: string): Term | null {
  const [, name, architecture, sign = '=', version] = TERM.exec(text.trim()) ?? []
  if (!name) return null
  const bound = version ? { comparison: COMPARISONS[sign] ?? sign, version } : null
  const term = boundedTerm(name.toLowerCase(), bound, compareDebianVersions)
  return architecture
    ? { ...term, architecture: QUALIFIERS.get(architecture) ?? packageArchitecture(architecture) }
    : term
}

export const relations = commonRelations({
  parse: (relation) => anyOf(relation.split('|').map(termOf)),
  runtimes: { glibc: ['libc6', 'libc6.1'], 'libstdc++': ['libstdc++6'], libgcc: ['libgcc-s1', 'libgcc1'] },
})
