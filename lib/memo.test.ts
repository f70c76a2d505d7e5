import { expect, test } from 'vitest'
import { derived, derivedBetween, scopeOf } from './memo'

function counting() {
  const runs: string[] = []
  const counted = (name, compute) =>
    derived((scope) => {
      runs.push(name)
      return compute(scope)
    })
  return { counted, ran: () => runs.splice(0) }
}

test('a changed scope runs only what read a change, and stops where a value stays the same', () => {
  const { counted, ran } = counting()
  const parity = counted('parity', (scope) => scope.a % 2)
  const total = counted('total', (scope) => parity(scope) + scope.b)
  const first = scopeOf({}, { a: 1, b: 10 }, null)
  expect([total(first), total(first), ran()]).toEqual([11, 11, ['total', 'parity']])
  expect([total(scopeOf({}, { a: 1, b: 10 }, first)), ran()]).toEqual([11, []])
  expect([total(scopeOf({}, { a: 3, b: 10 }, first)), ran()]).toEqual([11, ['parity']])
  expect([total(scopeOf({}, { a: 1, b: 20 }, first)), ran()]).toEqual([21, ['total']])
  expect([total(first), ran()]).toEqual([11, []])
})

test('a reused result follows what its reads depend on now, and not what they did at first', () => {
  const chosen = derived((scope) => (scope.isLeft ? scope.left : scope.right))
  const doubled = derived((scope) => 2 * chosen(scope))
  const first = scopeOf({}, { isLeft: true, left: 1, right: 1 }, null)
  expect(doubled(first)).toBe(2)
  const second = scopeOf({}, { isLeft: false, left: 1, right: 1 }, first)
  expect(doubled(second)).toBe(2)
  const third = scopeOf({}, { isLeft: false, left: 1, right: 5 }, second)
  expect(doubled(third)).toBe(10)
  const fourth = scopeOf({}, { isLeft: false, left: 2, right: 5 }, third)
  expect([doubled(fourth), second.memo.previous]).toEqual([10, null])
})

test('what is first asked of a scope that has a successor passes on to that one', () => {
  const { counted, ran } = counting()
  const late = counted('late', (scope) => scope.a)
  const line = [scopeOf({}, { a: 1 }, null)]
  for (let step = 0; step < 5; step++) {
    line.push(scopeOf({}, { a: 1 }, line.at(-1)))
    expect(late(line.at(-2))).toBe(1)
  }
  expect(ran()).toEqual(['late'])
})

test('each step of a line of scopes compares only what it changed', () => {
  const compared = []
  const growthOf = derivedBetween((before, after, name) => {
    compared.push(name)
    return after[name] - before[name]
  })
  // It is false of every scope against itself, which must not pass for the answer.
  const grew = derivedBetween((before, after, name) => growthOf(before, after, name) > 0)
  let before = scopeOf({}, { a: 0, b: 0 }, null)
  for (let a = 1; a < 5; a++) {
    const after = scopeOf({}, { a, b: 0 }, before)
    expect([grew(before, after, 'a'), grew(before, after, 'b')]).toEqual([true, false])
    before = after
  }
  expect(compared.filter((name) => name === 'b')).toEqual(['b'])
})
