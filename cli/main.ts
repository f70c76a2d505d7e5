#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { entryOf } from '@/lib/collections'
import { InputError, messageOf } from '@/lib/errors'
import { packageVersion } from '@/lib/paths'
import { EXIT, log } from './output'

const COMMANDS = {
  serve: () => import('./commands/serve'),
  scan: () => import('./commands/scan'),
  diff: () => import('./commands/diff'),
  ingest: () => import('./commands/ingest'),
  check: () => import('./commands/check'),
  pull: () => import('./commands/pull'),
  worker: () => import('./commands/worker'),
  releases: () => import('./commands/releases'),
  policy: () => import('./commands/policy'),
  waiver: () => import('./commands/waiver'),
  token: () => import('./commands/token'),
  export: () => import('./commands/export'),
  import: () => import('./commands/import'),
  remove: () => import('./commands/remove'),
}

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
// Loading only the command that is named keeps the database's libraries out of `scan` and `diff`.
const named = entryOf(COMMANDS, process.argv[2] ?? '')
for (const load of named ? [named] : Object.values(COMMANDS)) (await load()).define(program)

await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.error
  else fail(error)
})
