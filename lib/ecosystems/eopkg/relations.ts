// eopkg states a constraint in attributes. Here it is spelled `a (version >= 1.2, release = 3) | b`.
import { commonRelations } from '../common-relations'
import { compareNumbers } from '../common-versions'
import { allows, anyOf, type Term } from '../relation'
import { comparePep440Versions } from '../wheel/version-order'
import { versionAndRelease } from './version-order'

const SIGNS = { '': '=', From: '>=', To: '<=' }

/** An element such as `<Dependency releaseFrom="3">a</Dependency>`. */
export function spelledRelation(name: string, attribute: (name: string) => string | undefined): string {
  const limits = ['version', 'release'].flatMap((part) =>
    Object.entries(SIGNS).flatMap(([ending, sign]) => {
      const value = attribute(part + ending)
      return value ? `${part} ${sign} ${value}` : []
    }),
  )
  return limits.length > 0 ? `${name} (${limits.join(', ')})` : name
}

function termOf(text: string): Term | null {
  const [, name, stated] = /^([^\s()]+)(?: \((.+)\))?$/.exec(text.trim()) ?? []
  const limits = stated?.split(', ') ?? []
  if (!name || !limits.every((each) => /^(version [<>]?= \S+|release [<>]?= \d+)$/.test(each))) return null
  const parts = limits.map((each) => each.split(' '))
  const exact = parts.find(([, sign]) => sign === '=')?.[2]
  return {
    operator: 'term',
    name,
    bound: exact ? { comparison: '=', version: exact } : null,
    accepts({ by }) {
      const { version, release } = versionAndRelease(by.version)
      return parts.every(([part, sign = '', value = '']) =>
        allows(sign, part === 'release' ? compareNumbers(release, value) : comparePep440Versions(version, value)),
      )
    },
  }
}

export const relations = commonRelations({
  parse: (relation) => anyOf(relation.split('|').map(termOf)),
  runtimes: { glibc: ['glibc'], 'libstdc++': ['libstdc++'], libgcc: ['libgcc'] },
})
