import { percentile } from './measure'

const seconds = (value: number): string => `${value.toFixed(2)} s`

/** Runs the contenders in turn, round after round, so that a slow minute of the machine meets them all. */
export async function inRounds<K extends string>(
  rounds: number,
  contenders: Record<K, () => Promise<number>>,
): Promise<Record<K, number>[]> {
  const results: Record<K, number>[] = []
  while (results.length < rounds) {
    const round = {} as Record<K, number>
    for (const name in contenders) round[name] = await contenders[name]()
    results.push(round)
  }
  return results
}

export function medianSeconds<K extends string>(rounds: Record<K, number>[], contender: K): string {
  return seconds(
    percentile(
      rounds.map((round) => round[contender]),
      0.5,
    ),
  )
}

/** The median over the rounds of one contender's time divided by another's, and in words with its range. */
export function ratioOf<K extends string>(
  rounds: Record<K, number>[],
  over: K,
  under: K,
): { value: number; words: string } {
  const ratios = rounds.map((round) => round[over] / round[under])
  const value = percentile(ratios, 0.5)
  return {
    value,
    words: `${value.toFixed(2)}× (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
  }
}
