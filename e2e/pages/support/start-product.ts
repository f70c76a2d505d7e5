import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { writeFiles } from '../../fixtures/files'
import { CONFIG, FIRST_RELEASE, POLICY, REBUILD_DIFF, SECOND_RELEASE } from './inputs'

const PROGRAM = join(import.meta.dirname, '../../../dist/cli/main.js')

async function addressOf(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const address = /http:\S+/.exec(line)?.[0]
    if (address) return address
  }
  throw new Error('The server stopped before it listened')
}

/** Starts the built product on the sample, and adds the distro `example`. The tests find it through the environment. */
export default async function startProduct(): Promise<() => Promise<void>> {
  const cwd = mkdtempSync(join(tmpdir(), 'rocm-health-pages-'))
  writeFiles(cwd, { 'rocm-health.yaml': CONFIG, 'policy.yaml': POLICY, 'rebuild.diff': REBUILD_DIFF })
  writeFiles(join(cwd, 'first'), FIRST_RELEASE)
  writeFiles(join(cwd, 'second'), SECOND_RELEASE)
  writeFiles(join(cwd, 'watched'), {})

  const env = { ...process.env, ROCM_HEALTH_DATA: join(cwd, 'data'), DATABASE_URL: undefined }
  const server = spawn(process.execPath, [PROGRAM, 'serve', '--port', '0'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(server, 'exit')
  const stop = async () => {
    server.kill()
    await exited
    rmSync(cwd, { recursive: true })
  }
  const run = (command: string) =>
    execFileSync(process.execPath, [PROGRAM, ...command.split(' ')], { cwd, env, encoding: 'utf8', stdio: 'pipe' })
  try {
    process.env.PAGES_URL = await addressOf(server.stdout)
    run('ingest first --distro example --release first --complete')
    run('ingest second rebuild.diff --distro example --release second --complete')
    run('policy set policy.yaml --distro example')
    process.env.PAGES_TOKEN = run('token create release-team').trim()
    process.env.PAGES_FOLDER = cwd
  } catch (error) {
    await stop()
    throw error
  }
  return stop
}
