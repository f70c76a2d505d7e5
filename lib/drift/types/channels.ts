import type { CType, Signature } from '../../facts/declarations'
import { DEEPEST, type Scope } from '../../release/headers/scope'
import type { Step } from './fit'

/** A place where anything can pass: a `void*`, or an integer that holds an address. */
export interface Channel {
  steps: Step[]
  /** Bytes and plain numbers carry a struct only where a comment says so. */
  isLikely: boolean
  /** The parameter's, the field's or the function's. */
  name: string
}

/** The caller's own state, or plain memory. */
const NO_STRUCT =
  /user|context|ctx|cookie|opaque|closure|handle|priv|reserved|workspace|alloc|^(src|mem|(dev|host)_?ptr)$/i
const ON_MEMORY = /alloc|free|release|mem(cpy|set|ory|[A-Z_])|copy|map|pin\b/i
const ASKS = /info|query|attr|opt|prop|stats/i
const ADDRESS =
  /addr|ptr|pointer|payload|record|packet|desc|^(arg|args|data|param|cmd|command|msg|job|request|info|out)$/i

export function channelsIn(scope: Scope, type: CType, name: string, steps: Step[] = []): Channel[] {
  if (steps.length > DEEPEST) return []
  if (typeof type === 'object' && 'returns' in type) return channelsOf(scope, type, name, steps)
  if (typeof type === 'object' && 'const' in type) return channelsIn(scope, type.const, name, steps)
  if (typeof type === 'object' && 'pointer' in type) {
    const next: Step[] = [...steps, scope.isConst(type.pointer) ? 'const pointer' : 'pointer']
    const target = scope.shape(type.pointer)
    if (target.is === 'integer' && target.size === 1) return [{ steps: next, isLikely: false, name }]
    if (target.is !== 'void') return channelsIn(scope, type.pointer, name, next)
    const isHandle = scope.layers(type.pointer).some((layer) => typeof layer === 'string')
    return isHandle ? [] : [{ steps: next, isLikely: !NO_STRUCT.test(name), name }]
  }
  const shape = scope.shape(type)
  if (shape.is === 'pointer' && scope.shape(shape.to).is === 'void')
    return [{ steps: [...steps, 'pointer'], isLikely: false, name }]
  if (shape.is !== 'integer' || shape.size !== 8) return []
  const isLikely = !NO_STRUCT.test(name) && (ADDRESS.test(name) || type === 'uintptr_t' || type === 'intptr_t')
  return [{ steps: [...steps, 'pointer'], isLikely, name }]
}

function channelsOf(
  scope: Scope,
  { returns, parameters, variadic }: Signature,
  name: string,
  steps: Step[],
): Channel[] {
  const channels = [
    ...channelsIn(scope, returns, name, [...steps, 'result']),
    ...parameters.flatMap((each) => channelsIn(scope, each.type, each.name ?? '', [...steps, 'parameter'])),
  ]
  const last = scope.shape(parameters.at(-1)?.type ?? returns)
  // As with `ioctl`, a number says what follows it.
  if (variadic && (last.is === 'integer' || last.is === 'enum'))
    channels.push({ steps: [...steps, 'parameter', 'pointer'], isLikely: true, name })
  return ON_MEMORY.test(name) && !ASKS.test(name) ? channels.map((each) => ({ ...each, isLikely: false })) : channels
}
