#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { InputError, messageOf } from '@/lib/errors'
import { packageVersion } from '@/lib/paths'
import { check } from './commands/check'
import { diff } from './commands/diff'
import { exportCommand } from './commands/export'
import { importCommand } from './commands/import'
import { ingest } from './commands/ingest'
import { policy } from './commands/policy'
import { pull } from './commands/pull'
import { releases } from './commands/releases'
import { remove } from './commands/remove'
import { scan } from './commands/scan'
import { serve } from './commands/serve'
import { token } from './commands/token'
import { waiver } from './commands/waiver'
import { worker } from './commands/worker'
import { EXIT } from './context'
import { log } from './output'

/** Node's own exit code for a crash is 1, which a gate would read as "blocked". */
function fail(error: unknown): void {
  const isExpected = error instanceof InputError || !process.env.ROCM_HEALTH_DEBUG
  log(`rocm-health: ${isExpected ? messageOf(error) : (error as Error).stack}`)
  process.exitCode = EXIT.error
}

process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early.
  if (error.code !== 'EPIPE') fail(error)
  process.exit()
})

const program = new Command('rocm-health')
  .description('Release readiness and ABI drift of ROCm packages, per release and per gfx target.')
  .version(packageVersion())
  .exitOverride()
// Each command loads what it needs when it runs, which keeps the start of `scan` and `diff` quick.
for (const add of [
  serve,
  scan,
  diff,
  ingest,
  check,
  pull,
  worker,
  releases,
  policy,
  waiver,
  token,
  exportCommand,
  importCommand,
  remove,
]) {
  add(program)
}

await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.error
  else fail(error)
})
