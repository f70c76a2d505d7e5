import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { PROGRAM } from '@/e2e/support/product'

export const ROCM_HEALTH = [process.execPath, PROGRAM]

/** Prints one line of the result table. */
export function report(work: string, figure: string, baseline: string, goal: string, holds: boolean): void {
  console.log(`| ${work} | ${figure} | ${baseline} | ${goal} | ${holds ? 'yes' : 'no'} |`)
}

export function packageFile(downloads: string, suite: string, name: string): string {
  const file = readdirSync(join(downloads, suite)).find((each) => each.startsWith(`${name}_`))
  if (!file) throw new Error(`${suite} has no ${name}`)
  return join(downloads, suite, file)
}

/** The wall time of a command. Exit codes other than `expected` are failures. */
export async function timed(command: string[], expected: number[] = [0]): Promise<{ seconds: number; stderr: string }> {
  const started = performance.now()
  const child = spawn(command[0] ?? '', command.slice(1), { stdio: ['ignore', 'ignore', 'pipe'] })
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')])
  if (!expected.includes(code as number)) throw new Error(`${command.join(' ')} ended with ${code}: ${stderr}`)
  return { seconds: (performance.now() - started) / 1_000, stderr }
}

/** The floor for reading packages: decompressing their payloads and nothing else. */
export async function xzSeconds(packages: string[]): Promise<number> {
  const script = 'for deb; do ar p "$deb" data.tar.xz | xz -dc -T0 > /dev/null || exit; done'
  return (await timed(['sh', '-c', script, 'sh', ...packages])).seconds
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN
}
