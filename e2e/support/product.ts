import { execFile, spawn, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { packagePath } from '@/lib/paths'

export const PROGRAM = packagePath('dist', 'cli', 'main.js')

type Environment = Record<string, string | undefined>

/** Runs the built program to its end. */
export function rocmHealth(
  args: string[],
  env: Environment = {},
): Promise<{ code: unknown; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, DATABASE_URL: '', ...env }, maxBuffer: 2 ** 30 }
    execFile(process.execPath, [PROGRAM, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

/** Starts `rocm-health serve` on a free port. */
export async function startServer(args: string[], env: Environment, options: SpawnOptions = {}) {
  const child = spawn(process.execPath, [PROGRAM, 'serve', '--port', '0', ...args], {
    env: { ...process.env, DATABASE_URL: '', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    ...options,
  })
  const ended = once(child, 'exit')
  const [line] = await Promise.race([once(createInterface(child.stdout!), 'line'), ended])
  const url = /http:\S+/.exec(String(line))?.[0]
  if (!url) throw new Error(`The server ended with ${line}`)
  return {
    url,
    api: `${url}/api/v1`,
    async stop(signal: NodeJS.Signals = 'SIGINT'): Promise<number | null> {
      child.kill(signal)
      return (await ended)[0] as number | null
    },
  }
}
