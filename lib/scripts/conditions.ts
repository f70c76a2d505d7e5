// test(1), and `dpkg --compare-versions`.
import { entryOf } from '../collections'
import { ended, fork, isKnown, nodeAt, resolved, type Node, type World } from './world'

const ORDERS: Record<string, (sign: number) => boolean> = {
  eq: (sign) => sign === 0,
  ne: (sign) => sign !== 0,
  lt: (sign) => sign < 0,
  le: (sign) => sign <= 0,
  gt: (sign) => sign > 0,
  ge: (sign) => sign >= 0,
}

const KINDS: Record<string, Node['kind'] | 'any'> = { e: 'any', f: 'file', d: 'folder', L: 'link', h: 'link' }

/** Each answer tells something of the path, so that `[ -e x ] && rm x` is sure to leave no x. */
function fileTest(world: World, letter: string, operand: string): World[] {
  const kind = entryOf(KINDS, letter)
  const path = resolved(world, operand, kind !== 'link')
  const node = nodeAt(world, path)
  if (node.exists === false) return ended(world, false)
  if (!kind || !isKnown(path) || node.kind === 'mixed' || (node.kind === 'link' && kind !== 'link'))
    return ended(world, null)
  const isOfKind = kind === 'any' || (node.kind ? node.kind === kind : null)
  if (node.exists || isOfKind === false) return ended(world, isOfKind)
  return [true, false].map((exists) => {
    const way = fork(world, { succeeded: exists })
    if (exists || isOfKind || kind === 'file') way.changes.set(path, exists ? { ...node, exists } : { exists })
    return way
  })
}

function comparison(left: string, operator: string, right: string): boolean | null {
  if (!isKnown(left + right)) return null
  if (/^[=!]?=$/.test(operator)) return (left === right) === (operator !== '!=')
  const holds = entryOf(ORDERS, operator.slice(1))
  if (!holds) return null
  return [left, right].every((each) => /^\s*-?\d+\s*$/.test(each)) && holds(Number(left) - Number(right))
}

export function negated(worlds: World[]): World[] {
  return worlds.map((world) => ({ ...world, succeeded: world.succeeded === null ? null : !world.succeeded }))
}

/** A way whose outcome is not known becomes two. */
export function decided(worlds: World[]): World[] {
  return worlds.flatMap((world) =>
    world.succeeded === null && world.flow === 'on'
      ? [true, false].map((succeeded) => fork(world, { succeeded }))
      : world,
  )
}

/** Goes on with the ways that have this outcome, and leaves the others as they are. */
export function where(worlds: World[], outcome: boolean, next: (world: World) => World[]): World[] {
  return decided(worlds).flatMap((world) => (world.flow === 'on' && world.succeeded === outcome ? next(world) : world))
}

export function test(world: World, words: string[]): World[] {
  if (words.length > 32) return ended(world, null)
  const [first = '', second = '', third = ''] = words
  for (const joint of words.length > 3 && !words.includes('(') ? ['-o', '-a'] : []) {
    const at = words.indexOf(joint, 1)
    if (at > 0) return where(test(world, words.slice(0, at)), joint === '-a', (way) => test(way, words.slice(at + 1)))
  }
  if (world.machine.isDash && words.at(-2) === '==' && words.length === (first === '!' ? 4 : 3))
    return ended(world, false)
  if (first === '!' && words.length > 1) return negated(test(world, words.slice(1)))
  if (words.length === 3) return ended(world, comparison(first, second, third))
  if (words.length > 3 || !words.every(isKnown)) return ended(world, null)
  if (words.length < 2) return ended(world, first !== '')
  if (first === '-z' || first === '-n') return ended(world, (second === '') === (first === '-z'))
  return /^-\w$/.test(first) && second !== '' ? fileTest(world, first.slice(1), second) : ended(world, false)
}

const SIGNS: Record<string, string> = { '==': '-eq', '!=': '-ne', '<': '-lt', '<=': '-le', '>': '-gt', '>=': '-ge' }

/** Of bash's `((…))`, only a comparison of an argument with a number is followed. */
export function arithmetic(world: World, body: string): World[] {
  const [, at, sign = '', number = ''] = /^\s*"?\$\{?([1-9])\}?"?\s*([=!<>]=|[<>])\s*(\d+)\s*$/.exec(body) ?? []
  const value = world.variables.get('@')?.[Number(at) - 1] ?? ''
  if (/^\d+$/.test(value) && !world.machine.isDash) return test(world, [value, SIGNS[sign] ?? '', number])
  for (const name of body.match(/[a-z_]\w*/gi) ?? []) world.variables.delete(name)
  return ended(world, null)
}

/** No version is the earliest, or with `-nl` the latest. */
export function comparesAs({ machine }: World, [a = '', operator = '', b = '']: string[]): boolean | null {
  const holds = entryOf(ORDERS, operator.replace(/-nl$/, ''))
  if (!holds || !isKnown(a + b)) return null
  const byPresence = (Number(a !== '') - Number(b !== '')) * (operator.endsWith('-nl') ? -1 : 1)
  return holds(a && b ? machine.compareVersions(a, b) : byPresence)
}
