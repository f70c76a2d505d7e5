import type { CType } from '../../facts/declarations'
import type { Scope } from '../../release/headers/scope'

/** Callbacks can take callbacks, each time twice as many. */
const DEEPEST = 6

/**
 * A type as a machine sees it, so that a typedef, a qualifier or a sign makes no difference. A record or an enum goes
 * by its name, since a change within it is judged by itself.
 */
export function machineType(scope: Scope, type: CType, depth = 0): unknown {
  const shape = scope.shape(type)
  const inner = (other: CType): unknown => (depth < DEEPEST ? machineType(scope, other, depth + 1) : null)
  if ('tag' in shape) return scope.knownAs(shape.tag)
  if ('size' in shape) return [shape.is, shape.size, ...(shape.format ? [shape.format] : [])]
  if (shape.is === 'pointer') return [shape.is, inner(shape.to)]
  if (shape.is === 'array') return [shape.is, shape.length, inner(shape.of)]
  if (shape.is !== 'function') return [shape.is]
  const { returns, parameters } = shape.signature
  return [shape.is, inner(returns), ...parameters.map((parameter) => inner(parameter.type))]
}
