import { LRUCache } from 'lru-cache'
import { distinct, oncePer } from '../collections'
import type { Relations, Runtime } from './ecosystem'
import { holdsFor, wantedTerms, type Offer, type Related, type Relation } from './relation'

const RELEASE: Record<Runtime, RegExp> = { glibc: /^\d+\.\d+/, 'libstdc++': /^\d+/, libgcc: /^\d+/ }

/** It bounds the depth of the parsers' recursion. The longest in Debian has about 1,500 characters. */
const LONGEST_RELATION = 4_000

interface Dialect {
  parse(relation: string): Relation | null
  runtimes?: Relations['runtimes']
  plainName?(name: string): string
}

/** All that follows from the way that a package manager spells its relations. */
export function commonRelations({ runtimes = {}, plainName = (name) => name, ...dialect }: Dialect): Relations {
  const parsed = new LRUCache<string, { relation: Relation | null; names: string[] }>({
    max: 50_000,
    memoMethod(text) {
      const relation = text.length > LONGEST_RELATION ? null : dialect.parse(text.trim())
      const names = relation ? wantedTerms(relation).map(({ name }) => name) : [/[^\s(<>=!~:]+/.exec(text)?.[0] ?? '']
      return { relation, names: distinct(names) }
    },
  })
  const parse = (text: string): Relation | null => parsed.memo(text).relation
  const namesIn = (text: string): string[] => parsed.memo(text).names
  const ownOffer = (by: Related): Offer => ({ name: by.name, bound: { comparison: '=', version: by.version }, by })
  const offersOf = oncePer((by: Related): Offer[] => [
    ownOffer(by),
    ...by.relations.provides.flatMap((text) => {
      const provided = parse(text)
      return provided?.operator === 'term' ? { name: provided.name, bound: provided.bound, by } : []
    }),
  ])
  const holds = (text: string, offers: Offer[]): boolean => {
    const relation = parse(text)
    return relation !== null && holdsFor(relation, offers)
  }
  return {
    parse,
    offersOf,
    isMetBy: (text, by) => holds(text, offersOf(by)),
    covers: (text, by) => holds(text, [ownOffer(by)]),
    namesIn,
    plainName,
    plainNamesIn: (text) => namesIn(text).map(plainName),
    pinnedBy(text) {
      const relation = parse(text)
      const [term] = relation ? wantedTerms(relation) : []
      // pacman's `liba.so=1-64` is a soname.
      return term?.bound?.comparison === '=' && !term.name.endsWith('.so') ? plainName(term.name) : null
    },
    runtimes,
    floorOf(relation, runtime) {
      const [, name = '', least = ''] = /^([^\s(>]+) ?\(?>[=>]? ?(.*)/.exec(relation) ?? []
      const release = runtimes[runtime]?.includes(name) && RELEASE[runtime].exec(least.replace(/^\d+:/, ''))?.[0]
      return release ? { release } : null
    },
  }
}
