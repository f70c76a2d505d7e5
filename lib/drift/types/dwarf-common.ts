import type { Declaration, Field, RecordDeclaration } from '../../facts/declarations'

/**
 * One side's DWARF, cut down to what the other side's knows too. Neither tells where a bit-field ends, and a compiler
 * may leave a class undefined, so that the size of a member or the slots of a base are unknown.
 */
export function knownToBoth(side: Declaration[], other: Declaration[]): Declaration[] {
  const records = new Map(other.flatMap((each) => (each.kind === 'record' ? [[each.name, each]] : [])))
  return side.map((each) => {
    const counterpart = records.get(each.name)
    return each.kind === 'record' && counterpart ? narrowed(each, counterpart) : each
  })
}

function narrowed({ virtuals, ...record }: RecordDeclaration, other: RecordDeclaration): RecordDeclaration {
  const namesakes = new Map(other.fields.map((field) => [field.name, field]))
  const isVague = ({ bitField, bits }: Field): boolean => bitField === true || bits === 0
  const fields = record.fields.map((field): Field => {
    const namesake = namesakes.get(field.name)
    if (!namesake || !(isVague(field) || isVague(namesake))) return field
    return { ...field, bits: Math.min(field.bits, namesake.bits), ...(namesake.bitField && { bitField: true }) }
  })
  return { ...record, fields, ...(other.virtuals && { virtuals }) }
}
