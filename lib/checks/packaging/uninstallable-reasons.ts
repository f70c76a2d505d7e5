// The solver's proof that a package cannot be installed, as a finding's kind, fields and details.
import { distinct } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { wantedTerms, type Related } from '../../ecosystems/relation'
import type { Reason } from '../../release/solving/installability'
import { offeredTo } from '../../release/solving/multiarch'
import type { Demand } from '../../release/solving/rules'
import { systemIn, type Part } from '../../release/solving/supply'
import { machinesOf } from '../../release/solving/unstated'
import type { Stack } from '../../release/stack'
import { listed } from '../../words'
import type { Cause } from '../check'
import type { Named } from '../wording'

/** `by` states `relation`, and `chain` has the dependencies that lead to it. With `hasChoices`, other ways fail too. */
export type Fault = Named & { chain: string[]; by: string; relation: string; hasChoices: boolean; pythons?: string[] }

export type Kinds = {
  'other-version': Fault & { available: string[] }
  absent: Fault
  conflict: Fault & { verb: string; others: string[] }
  'two-versions': Fault & { versions: string[] }
  'two-ranges': Fault & { other: string; against: string }
  loop: Fault
  'other-machine': Fault & { tags: string; other: string; otherTags: string }
}

const VERBS = {
  depends: 'needs',
  conflicts: 'conflicts with',
  breaks: 'breaks',
  obsoletes: 'obsoletes',
  constrains: 'allows only',
  clash: 'cannot be installed beside another',
  loop: 'pre-depends on',
  tags: 'is for other machines',
  range: 'needs',
}

export const MOST_DETAILS = 30

function versionOf({ version, relations }: Related): string {
  return relations.buildString ? `${version} ${relations.buildString}` : version
}

function titleOf({ of, slot }: Part): string {
  return `${slot} ${versionOf(of)}`
}

/** What the release has under the names of a dependency that nothing meets. */
export function availableFor(stack: Stack, { by, relation }: Demand, { system }: Reason): string[] {
  const parsed = ecosystemOf(systemIn(system)).relations.parse(relation)
  return distinct(
    (parsed ? wantedTerms(parsed) : [])
      .flatMap((term) => offeredTo(stack, term, by.of, system).offers)
      .map(({ name, bound, by }) =>
        name === by.name
          ? `${name} ${versionOf(by)}`
          : `${name} ${bound?.version ?? 'without a version'} from ${by.name}`,
      ),
  )
}

export function lineOf(stack: Stack, rule: Demand, reason: Reason): string {
  const { by, kind, relation, given, oneOf } = rule
  if (kind === 'tags') return given.map((each) => `${titleOf(each)} is for ${machinesOf(each)?.title}`).join(', and ')
  const stated = `${titleOf(by)} ${VERBS[kind]} ${relation}`
  if (oneOf.length > 0) return `${stated}: ${listed(oneOf.map(titleOf), 3)}`
  if (kind === 'range') return `${stated}, and ${titleOf(given[1] ?? by)} needs ${rule.against}`
  if (kind === 'loop') return `${stated}: that needs ${by.of.name} in turn`
  if (kind !== 'depends') return `${stated}: not with ${listed(given.slice(1).map(titleOf), 3)}`
  const available = availableFor(stack, rule, reason)
  return `${stated}: ${available.length > 0 ? `there is only ${listed(available, 3)}` : 'nothing provides it'}`
}

export function causeOf(stack: Stack, name: string, reason: Reason, pythons: string[]): Cause<Kinds> {
  const { chain, fault, proof } = reason
  const fields = {
    name,
    chain: chain.map(({ relation }) => relation),
    by: fault.by.of.name,
    relation: fault.relation,
    hasChoices: proof.some(({ oneOf }) => oneOf.length > 1),
    pythons,
  }
  if (fault.kind === 'clash') {
    const isMixed = fault.given.some(
      ({ of }) => ![systemIn(reason.system).architecture, 'all'].includes(of.architecture),
    )
    const versions = fault.given.map(({ of }) => `${versionOf(of)}${isMixed ? ` for ${of.architecture}` : ''}`)
    return { kind: 'two-versions', fields: { ...fields, versions } }
  }
  if (fault.kind === 'loop') return { kind: 'loop', fields }
  if (fault.against)
    return { kind: 'two-ranges', fields: { ...fields, other: fault.given[1]?.of.name ?? '', against: fault.against } }
  if (fault.kind === 'tags') {
    const [tags = '', otherTags = ''] = fault.given.map((each) => machinesOf(each)?.title)
    return { kind: 'other-machine', fields: { ...fields, tags, other: fault.given[1]?.of.name ?? '', otherTags } }
  }
  if (fault.kind !== 'depends') {
    const others = fault.given.slice(1).map(titleOf)
    return { kind: 'conflict', fields: { ...fields, verb: VERBS[fault.kind], others } }
  }
  const available = availableFor(stack, fault, reason).slice(0, MOST_DETAILS)
  return available.length > 0 ? { kind: 'other-version', fields: { ...fields, available } } : { kind: 'absent', fields }
}
