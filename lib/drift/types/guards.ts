import type { Field, RecordDeclaration } from '../../facts/declarations'
import type { Scope, Sides } from '../../release/headers/scope'
import { fieldsOf } from './fields'
import { isBuffer, isContext, isSizeOrVersion, wordsOf } from './names'

const DEEPEST = 4
/** What may stand before the size in a struct's header. */
const TAG = /^(s_?)?(kind|type|tag|magic|id|version)$/i

/** Whether a leading `size` has something other than the struct to measure. */
function holdsBuffer(scope: Scope, fields: Field[]): boolean {
  return fields.some(({ name, type }, at) => {
    const shape = scope.shape(type)
    if (shape.is === 'array' && !shape.length) return true
    if (shape.is !== 'record' && isBuffer(name)) return true
    if (at !== 1 || shape.is !== 'pointer' || isContext(name)) return false
    const target = scope.shape(shape.to)
    const isText = target.is === 'integer' && target.size === 1 && scope.isConst(shape.to)
    return /void|integer|float/.test(target.is) && !isText
  })
}

/** A header that gives the revision of its data is the writer's. Where that is the library, its size guards nothing. */
export function isSelfDescribing(scope: Scope, record: RecordDeclaration): boolean {
  const [first] = fieldsOf(scope, record)
  const shape = first && scope.shape(first.type)
  return shape?.is === 'record' && shape.tag.fields.some(({ name }) => /format_?rev|content/i.test(name))
}

/** The constant that was raised to tell tools that a table with a version field has another layout. */
export function raisedMajorVersion({ before, after }: Sides, table: RecordDeclaration): string | undefined {
  if (!/version/i.test(table.fields[0]?.name ?? '')) return undefined
  const title = wordsOf(before.knownAs(table))
  return [...before.macros].find(([name, value]) => {
    const words = /major/i.test(name) ? wordsOf(name) : []
    return title.every((word) => words.includes(word)) && BigInt(after.macros.get(name) ?? value) > BigInt(value)
  })?.[0]
}

/** The field that tells the library how much of a struct the caller knows. It may lie in a header that comes first. */
export function guardOf(scope: Scope, record: RecordDeclaration, depth = 0): string | undefined {
  if (record.union) return undefined
  const fields = fieldsOf(scope, record)
  const [first] = fields
  const own = fields.find(
    ({ name, bitOffset, type }, at) =>
      isSizeOrVersion(name, bitOffset === 0 || (at === 1 && TAG.test(first?.name ?? ''))) &&
      !(/^_*size_*$/i.test(name) && holdsBuffer(scope, fields)) &&
      /integer|enum|record/.test(scope.shape(type).is),
  )
  const shape = first && scope.shape(first.type)
  if (own || shape?.is !== 'record' || depth >= DEEPEST) return own?.name
  // A whole struct that comes first states its own size, and not that of what holds it.
  const isHeader =
    first?.base ||
    /head|hdr|base|common|prefix/i.test(`${first?.name} ${shape.tag.name}`) ||
    shape.tag.fields.length <= 2
  const inner = isHeader ? guardOf(scope, shape.tag, depth + 1) : undefined
  return inner && `${first?.name}.${inner}`
}
