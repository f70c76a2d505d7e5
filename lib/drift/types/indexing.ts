// A pointer's type does not say whether it leads to one thing or to many. The names around it usually do.
import { oncePer } from '../../collections'
import type { CType, FunctionDeclaration, RecordDeclaration } from '../../facts/declarations'
import type { Scope, Shape } from '../../release/headers/scope'
import { wordsOf } from './names'

interface Named {
  name?: string
  type: CType
}

const COUNT = /^(n|num|number|count|cnt|nr|nb|len|length|capacity)$/
const FILLER = /^(p|pp|out|in|max|of|total|ptr|ret|get|actual)$/
const MANY = /^(list|array|arr|all|enumerate|begin)$/

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/s$/, '')
const isPlural = (word: string): boolean => /[^sui]s$/.test(word)

function targetOf(scope: Scope, type: CType): Shape | null {
  const shape = scope.shape(type)
  return shape.is === 'pointer' ? scope.shape(shape.to) : null
}

function isLinked(scope: Scope, record: RecordDeclaration): boolean {
  return record.fields.some(({ name, type }) => {
    const target = /next/i.test(name) ? targetOf(scope, type) : null
    return target?.is === 'record' && target.tag === record
  })
}

const subjectOf = (words: readonly string[]): string =>
  words
    .filter((word) => !COUNT.test(word) && !FILLER.test(word) && !MANY.test(word) && word !== 'table')
    .map(singular)
    .join()

/** What the functions with names like `device_count` count. */
const countedIn = oncePer(
  (scope: Scope) =>
    new Set(
      [...scope.functions.keys()].flatMap((name) => {
        const words = /count|cnt|num/i.test(name) ? wordsOf(name) : []
        return words.some((word) => COUNT.test(word)) ? subjectOf(words) : []
      }),
    ),
)

/** Whether a function is named for many things, as `devices` is, and another gives their number. */
function isCountedApart(scope: Scope, name: string): boolean {
  const words = wordsOf(name)
  const last = words.at(-1) ?? ''
  return (isPlural(last) || MANY.test(last) || last === 'table') && countedIn(scope).has(subjectOf(words))
}

/** Whether the array that a comment or a counting function speaks of can only be made of the structs that a function hands out. */
export function handsOutArray(scope: Scope, { name, indexed, returns, parameters }: FunctionDeclaration): boolean {
  const isCounted = isCountedApart(scope, name)
  if (!indexed && !isCounted) return false
  const isOther = ({ name = '', type }: Named): boolean =>
    /^(i|n)$|index|idx|pos|id$/i.test(name) || /void|float|record/.test(targetOf(scope, type)?.is ?? '')
  const outputs = parameters.flatMap(({ type }) => {
    const target = targetOf(scope, type)
    return target?.is === 'pointer' ? scope.shape(target.to) : []
  })
  const [only, ...more] = [targetOf(scope, returns) ?? [], outputs].flat()
  if (only?.is !== 'record' || more.length > 0 || only.tag.hasMethods || isLinked(scope, only.tag)) return false
  if (wordsOf(scope.knownAs(only.tag)).some((word) => MANY.test(word))) return false
  const holdsMany = ({ type }: Named): boolean => {
    const shape = scope.shape(type)
    const inner = shape.is === 'array' ? scope.shape(shape.of) : targetOf(scope, type)
    return (
      inner !== null && (isCounted ? /record|pointer/.test(inner.is) : !(inner.is === 'integer' && inner.size === 1))
    )
  }
  return !parameters.some(isOther) && !only.tag.fields.some(holdsMany)
}

/** Whether a pointer leads to an `array`, or comes with the `size` of the one struct that it leads to. */
export function extentOf(scope: Scope, pointer: Named, siblings: Named[], isResult = false): 'array' | 'sized' | null {
  let depth = 0
  let shape = scope.shape(pointer.type)
  for (; shape.is === 'pointer' && depth < 3; depth++) shape = scope.shape(shape.to)
  if (shape.is !== 'record' || depth === 0 || depth > 2 || shape.tag.hasMethods || shape.tag.virtuals) return null
  // A result that leads to pointers, like a list with links, hands out each struct by its own address.
  if ((isResult && depth === 2) || isLinked(scope, shape.tag)) return null
  const words = wordsOf(pointer.name ?? '').filter((word) => !FILLER.test(word))
  const [, owner] = (isResult && /^(.*)::data$/.exec(pointer.name ?? '')) || []
  if (owner && scope.declares(`${owner}::size`)) return 'array'
  const title = wordsOf(scope.knownAs(shape.tag))
  const last = words.at(-1) ?? ''
  // `props` may be one `props_t`.
  const namesMany =
    (isPlural(last) && !title.some((word) => isPlural(word) && word[0] === last[0])) ||
    words.some((word) => MANY.test(word))
  const isHandedOut = depth === 2 || isResult
  const integers = siblings.flatMap((other) => {
    const outer = scope.shape(other.type)
    const isOutput = outer.is === 'pointer'
    const value = isOutput ? scope.shape(outer.to) : outer
    if (value.is !== 'integer' || value.size < 2) return []
    const own = wordsOf(other.name?.replace(/^(n|num)(?=[a-z]+s$)(?!um)/, '$1_') ?? '').filter(
      (word) => !FILLER.test(word),
    )
    const subjects = own.filter((word) => !COUNT.test(word) && word !== 'size')
    const isAbout = subjects.every((word) =>
      [...words, ...title].some((each) => singular(each).startsWith(singular(word))),
    )
    const isNear =
      isResult || subjects.length > 0 || Math.abs(siblings.indexOf(other) - siblings.indexOf(pointer)) === 1
    const isFitting = isAbout && (isNear || namesMany) && (isOutput || !isHandedOut)
    return {
      counts: isFitting && own.some((word) => COUNT.test(word)),
      measures: isFitting && own.includes('size'),
      isOutput,
      subjects,
    }
  })
  // With a count that it is given, a pointer to pointers leads to an array of those.
  if (depth === 2 && integers.some(({ isOutput }) => !isOutput) && !integers.some(({ counts }) => counts)) return null
  if (
    integers.some(
      ({ counts, measures, isOutput, subjects }) =>
        (counts && (isOutput || namesMany || subjects.length > 0 || !title.includes(last))) || (measures && namesMany),
    )
  )
    return 'array'
  if (namesMany && (title.includes(singular(last)) || MANY.test(last)) && !title.some((word) => MANY.test(word)))
    return 'array'
  return depth === 1 && !isResult && integers.some(({ measures }) => measures) ? 'sized' : null
}
