import { release } from '@/test/support/facts'
import { deepRelease, notInstallable } from '@/test/support/related'
import { percentile, report } from './measure'

const ROUNDS = 5
const GOAL_SECONDS = 2

export async function benchSolving(): Promise<void> {
  const times = Array.from({ length: ROUNDS }, () => {
    const facts = release(deepRelease(1_000))
    const started = performance.now()
    notInstallable(facts)
    return (performance.now() - started) / 1_000
  })
  const seconds = percentile(times, 0.5)
  const range = `${Math.min(...times).toFixed(2)} to ${Math.max(...times).toFixed(2)}`
  report(
    'solving 1,000 packages',
    `${seconds.toFixed(2)} s (${range})`,
    '',
    `${GOAL_SECONDS} s`,
    seconds < GOAL_SECONDS,
  )
}
