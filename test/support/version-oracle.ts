import { execFileSync, spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { VersionOrder } from '@/lib/ecosystems/ecosystem'

type Pair = [string, string]

/** Gives -1, 0 or 1 for each pair. */
export type Oracle = (pairs: Pair[]) => number[]

/** Raise `VERSION_SAMPLES` for a long pass. */
const SAMPLES = Number(process.env.VERSION_SAMPLES ?? 250)

export function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args).status === 0
}

/** CI must have the program, so that no test is skipped there unseen. */
export function isExpected(program: string, ...args: string[]): boolean {
  return process.env.CI === 'true' || succeeds(program, ...args)
}

/** A program that reads a pair from each line, and prints its order. */
export function lineOracle(program: string, ...args: string[]): Oracle {
  return (pairs) => {
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('')
    return execFileSync(program, args, { input, encoding: 'utf8' }).trim().split('\n').map(Number).map(Math.sign)
  }
}

interface Cases {
  /** Oldest first, with ` < ` or ` = ` between them. */
  examples: string
  /** The versions to generate. A small alphabet makes many that nearly agree. */
  generated: RegExp
  /** Null where the real program is not installed. */
  oracle: Oracle | null
}

function pairsOf(examples: string): { pairs: Pair[]; orders: number[] } {
  const ranked = examples
    .split(/\s+<\s+/)
    .flatMap((same, rank) => same.split(' = ').map((version) => ({ version, rank })))
  return {
    pairs: ranked.flatMap((a) => ranked.map((b): Pair => [a.version, b.version])),
    orders: ranked.flatMap((a) => ranked.map((b) => Math.sign(a.rank - b.rank))),
  }
}

function disagreements(compare: VersionOrder, pairs: Pair[], orders: number[]): string[] {
  return pairs.flatMap(([a, b], at) => (Math.sign(compare(a, b)) === orders[at] ? [] : `${a} ${b} is ${orders[at]}`))
}

export function testExamples(compare: VersionOrder, examples: string): void {
  test(`orders ${examples.slice(0, 40)}…`, () => {
    const { pairs, orders } = pairsOf(examples)
    expect(disagreements(compare, pairs, orders)).toEqual([])
  })
}

export function testVersionOrder(compare: VersionOrder, { examples, generated, oracle }: Cases): void {
  testExamples(compare, examples)

  test.skipIf(!oracle)('agrees with the real program', () => {
    const versions = fc.sample(fc.stringMatching(generated), { seed: 1030, numRuns: SAMPLES })
    // Neighbours in our order are the hardest pairs, and settle the whole order.
    const lists = [examples.split(/\s+[<=]\s+/), versions, versions.toSorted(compare)]
    const pairs = lists.flatMap((list) => list.slice(1).map((version, at): Pair => [list[at]!, version]))
    expect(disagreements(compare, pairs, oracle!(pairs))).toEqual([])
  })
}
