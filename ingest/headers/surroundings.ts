import type { Declaration } from '@/lib/facts/declarations'
import type { ClassTemplates } from './class-templates'
import type { InlineCode } from './inline-code'
import type { Parser } from './parser'
import type { Probes } from './probes'
import type { Spellings } from './spellings'
import type { Unit } from './unit'

export function keyOf({ name, kind, symbol }: { name: string; kind: Declaration['kind']; symbol?: string }): string {
  return `${name}\n${kind === 'enum' ? 'record' : kind}\n${symbol ?? ''}`
}

export function isOpaque(declaration: Declaration): boolean {
  return declaration.kind === 'record' && declaration.size === null
}

/** What is known of a unit beside castxml's XML. */
export interface Surroundings {
  unit: Unit
  parser: Parser
  code: InlineCode
  templates: ClassTemplates
  spellings: Spellings
  probes: Probes
  /** The declarations of the units before. */
  earlier: ReadonlyMap<string, Declaration>
}
