// Whether source that was written for one declaration still compiles with another.
import { needsCast } from '../../causes'
import type { CType, FunctionDeclaration, Overload, Signature } from '../../facts/declarations'
import { type Scope, scopeOfName, type Shape, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { counted } from '../../words'
import { flattened } from './fit'

const DEEPEST = 6

/** A type as C++ tells it from others. A record or an enum goes by what it is in the new headers, where it may have another name. */
function identity(sides: Sides, scope: Scope, type: CType, depth = 0): string {
  const shape = scope.shape(type)
  const inner = (other: CType): string => (depth < DEEPEST ? identity(sides, scope, other, depth + 1) : '')
  const qualified = (other: CType): string => `${scope.isConst(other) ? 'const ' : ''}${inner(other)}`
  if (shape.is === 'pointer') return `${qualified(shape.to)}${shape.volatile ? ' volatile' : ''}*`
  if (shape.is === 'array') return `${qualified(shape.of)}[]`
  if (shape.is === 'function')
    return `${inner(shape.signature.returns)}(${shape.signature.parameters.map((each) => inner(each.type)).join()})`
  if (!('tag' in shape)) return spell(scope.layers(type).at(-1) as CType)
  const now = sides.after.resolved(scope.knownAs(shape.tag))
  return scope === sides.before && now ? now.name : shape.tag.name
}

function typedefIn(type: CType): string | undefined {
  if (typeof type === 'string') return type
  if ('pointer' in type) return typedefIn(type.pointer)
  return 'const' in type ? typedefIn(type.const) : undefined
}

/** Whether a value of the side `from` can be given where the other side's type is wanted, without a cast. */
function converts(sides: Sides, before: CType, after: CType, from: keyof Sides): boolean {
  if (spell(before) === spell(after)) return true
  // A program that names a typedef gets its new meaning when it is rebuilt.
  const name = typedefIn(before)
  const rebuilt = name !== undefined && sides.after.typedefs.has(name) ? sides.after : sides.before
  const [source, target] = from === 'before' ? [rebuilt, sides.after] : [sides.after, rebuilt]
  const [given, wanted] = from === 'before' ? [before, after] : [after, before]
  const a = source.shape(given)
  const b = target.shape(wanted)
  const isSame = (x: CType, y: CType): boolean => identity(sides, source, x) === identity(sides, target, y)
  if (b.is === 'enum') return isSame(given, wanted)
  if (a.is !== 'pointer' || b.is !== 'pointer') return a.is !== 'pointer' || b.is !== 'integer' || b.size === 1
  if ((source.isConst(a.to) && !target.isConst(b.to)) || (a.volatile && !b.volatile)) return false
  const x = source.shape(a.to)
  const y = target.shape(b.to)
  const isNoexcept = (shape: Shape): boolean => shape.is === 'function' && shape.signature.noexcept === true
  if (from === 'before' && isNoexcept(y) && !isNoexcept(x)) return false
  if (x.is === 'pointer' && y.is === 'pointer' && target.isConst(b.to)) return isSame(x.to, y.to)
  return y.is === 'void' || isSame(a.to, b.to) || (x.is === 'record' && x.tag.fields.some(({ base }) => base))
}

/** How many subscripts lead to an element. Null for what is no plain array or struct, and may take any. */
function subscriptsOf(scope: Scope, type: CType): number | null {
  const shape = scope.shape(type)
  const isPlain = shape.is === 'array' || (shape.is === 'record' && shape.tag.own && !shape.tag.hasMethods)
  return isPlain ? flattened(scope, type).rank : null
}

/** A callback's user writes a function of exactly its type, and a field is both read and written. */
export function isInterchangeable(sides: Sides, before: CType, after: CType): boolean {
  const was = subscriptsOf(sides.before, before)
  const is = subscriptsOf(sides.after, after)
  if (was !== null && is !== null && was !== is) return false
  return converts(sides, before, after, 'before') && converts(sides, before, after, 'after')
}

export function unfitCall(sides: Sides, before: Signature, after: Signature): string[] {
  if (before.parameters.length !== after.parameters.length) return []
  const isUsed = sides.before.shape(before.returns).is !== 'void'
  return [
    ...(isUsed && !converts(sides, before.returns, after.returns, 'after')
      ? [needsCast('The result', spell(before.returns), spell(after.returns))]
      : []),
    ...before.parameters.flatMap(({ name, type }, at) => {
      const now = after.parameters[at]?.type ?? type
      return converts(sides, type, now, 'before')
        ? []
        : needsCast(`Parameter ${at + 1}${name ? ` (${name})` : ''}`, spell(type), spell(now))
    }),
  ]
}

export function overloadsOf(scope: Scope, name: string): Overload[] {
  const declared = ({ parameters, variadic, access, symbol, receiver }: FunctionDeclaration): Overload => ({
    takes: parameters.length,
    variadic,
    access,
    ...((symbol?.startsWith('_ZNK') || (!receiver && scope.tags.has(scopeOfName(name).slice(0, -2)))) && {
      const: true,
    }),
  })
  return scope.sources.get(name)?.overloads ?? (scope.functions.get(name) ?? []).map(declared)
}

const least = ({ takes, defaults = [] }: Overload): number => takes - defaults.length
export const opennessOf = (access: Overload['access']): number => [undefined, 'protected', 'private'].indexOf(access)

/** A parameter's type from its words, where it is a number or a known name, or a pointer to one. */
function typeWritten(scope: Scope, prefix: string, text: string): CType | undefined {
  const [, base = '', stars = ''] = /^([\w: ]+?)((?: \*)*)( const)?( &)?$/.exec(text) ?? []
  const words = base.split(' ').filter((word) => !/^(const|struct|class|union|enum)$/.test(word))
  const name = [prefix + words.join(''), words.join('')].find(
    (each) => scope.typedefs.has(each) || scope.tags.has(each),
  )
  // These are spelled in one way only.
  const builtin = /^(void|bool|(unsigned )?(char|int)|float|double)$/.exec(words.join(' '))?.[0]
  const named = name && (scope.typedefs.has(name) ? name : { tag: name })
  const isNumber = !stars && words.every((word) => /^(unsigned|signed|long|short|int)$/.test(word)) && base
  const type = builtin
    ? { builtin, size: builtin === 'void' ? 0 : builtin === 'bool' ? 1 : 4 }
    : isNumber
      ? { builtin: 'int', size: 4 }
      : named
  if (!type) return undefined
  return (stars.match(/\*/g) ?? []).reduce(
    (to: CType) => ({ pointer: to }),
    /\bconst\b/.test(base) ? { const: type } : type,
  )
}

/** Whether the arguments for one inline overload may do for another. A class with methods may convert to anything. */
function mayTake(sides: Sides, name: string, old: string, now: string): boolean {
  if (/[<(]/.test(old + now)) return true
  return old.split(', ').every((text, at) => {
    const a = typeWritten(sides.before, scopeOfName(name), text)
    const b = typeWritten(sides.after, scopeOfName(name), now.split(', ')[at] ?? '')
    if (!a || !b) return true
    const shapes = [sides.before.shape(a), sides.after.shape(b)]
    const isClass = (shape: Shape): boolean =>
      shape.is === 'record' &&
      Boolean(shape.tag.hasMethods || !shape.tag.own || shape.tag.fields.some(({ base }) => base))
    if (shapes.some((shape) => isClass(shape) || /^(unknown|array|function)$/.test(shape.is))) return true
    if (shapes.some(({ is }) => is === 'record'))
      return identity(sides, sides.before, a) === identity(sides, sides.after, b)
    return (shapes[1]?.is !== 'pointer' || shapes[0]?.is === 'pointer') && converts(sides, a, b, 'before')
  })
}

/** The inline overloads that are gone, where neither a template nor a new one may take their calls. */
export function lostOverloads(sides: Sides, name: string, before: Overload[], after: Overload[]): string[] {
  const isHeir = (old: string, { types }: Overload): boolean =>
    types === undefined || (!before.some((each) => each.types === types) && mayTake(sides, name, old, types))
  return before.flatMap(({ inline, types, takes }) => {
    const rivals = after.filter((each) => each.takes >= takes || each.variadic)
    const isLost =
      inline && rivals.length > 0 && !rivals.some((each) => each.types === types || isHeir(types ?? '', each))
    return isLost ? `Its overload for (${types}) is no longer declared.` : []
  })
}

/** The inline overloads whose result no longer does where the old one did. */
export function lostResults(sides: Sides, name: string, before: Overload[], after: Overload[]): string[] {
  return before.flatMap(({ types, takes, result = 'void' }) => {
    const heirs = after.filter((each) => each.types === types && each.takes === takes)
    const isUnfit = ({ result: now }: Overload): boolean => {
      if (now === undefined || now === result || now === 'void') return now === 'void'
      const was = typeWritten(sides.before, scopeOfName(name), result)
      const is = typeWritten(sides.after, scopeOfName(name), now)
      return Boolean(was && is && !converts(sides, was, is, 'after'))
    }
    return result !== 'void' && heirs[0] && heirs.every(isUnfit)
      ? `Its result went from ${result} to ${heirs[0].result}.`
      : []
  })
}

/** What no longer compiles of the calls that an overload allowed. Only the number of arguments tells overloads apart. */
export function lostCalls(old: Overload, overloads: Overload[]): string | null {
  if (old.access === 'private') return null
  const taking = (count: number): Overload[] =>
    overloads.filter((each) => least(each) <= count && (count <= each.takes || each.variadic))
  for (let count = old.takes; count >= least(old); count--) {
    const all = taking(count)
    const open = all.filter(({ access }) => opennessOf(access) <= opennessOf(old.access))
    if (all.length === 0)
      return `It can no longer be called with ${counted(count, 'argument')}${count < old.takes ? ', since a default argument is gone' : ''}.`
    if (open.length === 0) return `It became ${all[0]?.access}.`
    if (!old.explicit && count <= 1 && open.every(({ explicit }) => explicit) && (count === 1 || old.takes === 0))
      return 'It became explicit.'
    if (old.const && open.every((each) => !each.const)) return 'It is no longer const.'
    if (old.on !== 'lvalue' && open.every(({ on }) => on === 'lvalue'))
      return 'It can no longer be called on a temporary.'
    if (old.on !== 'temporary' && open.every(({ on }) => on === 'temporary'))
      return 'It can now be called only on a temporary.'
    if (open.every(({ templateNeeds = 0 }) => templateNeeds > (old.templateNeeds ?? 0)))
      return 'A call must now give a template argument that it could leave out.'
    if (old.constexpr && open.every((each) => !each.constexpr)) return 'It is no longer constexpr.'
    if (!old.final && open.every((each) => each.final)) return 'It became final.'
  }
  return null
}
