import { groupBy } from '@/lib/collections'
import { lastPart, withoutArguments } from '@/lib/facts/cxx-names'
import type { CType, Declaration } from '@/lib/facts/declarations'
import type { Classes } from './classes'
import type { InlineCode } from './inline-code'
import type { Probes } from './probes'
import type { XmlNode } from './xml'

export type Common = Pick<Declaration, 'name' | 'header' | 'own' | 'line' | 'access'>

/** A variable whose value programs compile in. */
export function constantOf(node: XmlNode, common: Common, classes: Classes, probes: Probes): Declaration[] {
  const { type, init = '' } = node.attributes
  const { tag, attributes } = classes.bare(type)
  const isInteger =
    tag === 'Enumeration' || (tag === 'FundamentalType' && !/float|double|16$/i.test(attributes.name ?? ''))
  const literal = /^(0|[1-9]\d*|-[1-9]\d*(?![\dU]))U?L{0,2}$/.exec(init)?.[1]
  const address =
    tag === 'PointerType' && /^(?:\([\w: *]+\)|reinterpret_cast<[\w: *]+>\()(-?\d+)U?L{0,2}\)?$/.exec(init)?.[1]
  const value = classes.is('const', type) && (isInteger ? (literal ?? probes.ask('value', common.name)) : address)
  if (value) return [{ kind: 'macro', ...common, value, constant: true }]
  if (common.name.includes('<')) return []
  const numbers = /^[\w:]*(\{[\d, UL~-]{1,80}\})$/.exec(init)?.[1]?.replaceAll(/[UL]/g, '')
  const text = /^["\d-]/.test(init) ? init : numbers
  return [{ kind: 'source', ...common, form: 'constant', ...(text && { text }) }]
}

const AMOUNT = /^n$|size|len|bytes|count|num|time|align|seed|retries|priority|_[mun]s$/i

/** Through inline code, programs compile in constants that they cannot or should not name. */
export function markConstants(all: Declaration[], codes: InlineCode[]): void {
  const functions = groupBy(
    all.flatMap((each) => (each.own && each.kind === 'function' ? each : [])),
    ({ name }) => lastPart(name),
  )
  const enums = new Set(all.flatMap(({ kind, name }) => (kind === 'enum' ? name : [])))
  const isEnum = (type: CType): boolean => enums.has(typeof type === 'string' ? type : 'tag' in type ? type.tag : '')
  const given = groupBy(
    codes.flatMap((code) => [...code.passed((name) => functions.has(name))]),
    ({ word }) => word,
  )
  for (const each of all) {
    if (!each.own || !(each.kind === 'enum' || (each.kind === 'macro' && each.constant))) continue
    const names = each.kind === 'enum' ? each.enumerators.map(({ name }) => name) : [lastPart(each.name)]
    const owner = withoutArguments(each.name).replace(/::[^:]*$/, '')
    const calls = names.flatMap((name) => given.get(name) ?? [])
    // The library takes any amount, and any member of an enum, so inline code is free to choose another.
    const isCode = calls.some(({ callee, place }) =>
      functions.get(callee)?.some(({ parameters: { [place]: taker } }) => {
        const isChoice = taker && each.kind === 'macro' && isEnum(taker.type)
        return !isChoice && !AMOUNT.test(taker?.name ?? '')
      }),
    )
    const isRead = (name: string): boolean => codes.some((code) => code.uses(owner, name))
    if (isCode) each.inCode = 'passed'
    else if (calls.length > 0 || (each.access === 'private' && names.some(isRead))) each.inCode = 'read'
  }
}
