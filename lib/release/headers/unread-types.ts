import { distinct } from '../../collections'
import { wantIn, type Want } from '../../facts/wants'
import { derived } from '../../memo'
import type { Member } from '../binaries'
import { gathered, membersIn, type Stack } from '../stack'
import { headerPackages } from './header-packages'
import { dwarfSource } from './library-dwarf'

/** Headers or DWARF that a package gave, and that wait to be read. Without a want, no reading has been tried. */
export interface Unread {
  facts: 'headers' | 'dwarf'
  package: string
  want: Want | null
  cause: string
}

/** What one package gives of a library's types. */
export interface TypeEvidence {
  facts: Unread['facts']
  /** Equal wherever the types must be, whether or not they were read. */
  identity: string
  unread: Unread[]
}

function wanting(facts: Unread['facts'], name: string, failures: string[]): Unread[] {
  return distinct(failures).flatMap((cause) => {
    const want = wantIn(cause)
    return want ? { facts, package: name, want, cause } : []
  })
}

export const typeEvidence = derived((stack: Stack, member: Member): TypeEvidence[] => {
  const evidence = headerPackages(stack, member).fitting.map(({ name, api, headers }): TypeEvidence => {
    const facts = 'headers'
    if (!api) return { facts, identity: headers.hash, unread: [{ facts, package: name, want: null, cause: '' }] }
    const errors = api.failures.map(({ error }) => error)
    return { facts, identity: api.key, unread: wanting(facts, name, errors) }
  })
  const source = dwarfSource(stack, member)
  if (!source) return evidence
  const { build, dwarf } = source
  const unread = wanting('dwarf', build.name, [dwarf.failure ?? ''])
  return [...evidence, { facts: 'dwarf', identity: `${build.id} ${dwarf.path}`, unread }]
})

/** What waits to be read of the types of a release's libraries. */
export const unreadTypesIn = gathered((stack, build): Unread[] =>
  membersIn(stack, build)
    .filter(({ isLibrary }) => isLibrary)
    .flatMap((member) => typeEvidence(stack, member).flatMap(({ unread }) => unread)),
)
