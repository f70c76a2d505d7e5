import type { Declaration } from '@/lib/facts/declarations'
import type { Classes } from './classes'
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
