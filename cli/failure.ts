import type { Writes } from '@/lib/db/write'
import { faultOf, traceOf } from '@/lib/errors'
import { EXIT, log } from '@/lib/output/terminal'

let writes: Pick<Writes, 'state'> = { state: 'none' }

/** From now on, a failure is reported with what became of these writes. */
export function accountFor(commandWrites: Writes): void {
  writes = commandWrites
}

/** Exit code 2 says that nothing stored has changed, so a command that has made its change does not end with it. */
export function fail(error: unknown): void {
  const { kind, message } = faultOf(error)
  const isStored = writes.state === 'stored'
  log(`rocm-health: ${isStored ? 'The change is stored, but the command could not finish: ' : ''}${message}`)
  if (!kind && process.env.ROCM_HEALTH_DEBUG) log(traceOf(error))
  if (writes.state === 'committing') log('The database did not confirm the commit, so the change may be stored or not.')
  // Output can fail before or after a command sets its verdict's code.
  if (!isStored) process.once('exit', () => (process.exitCode = EXIT.error))
}

/** Node's own exit code for a crash is 1, which a gate would read as "blocked". */
export function catchFailures(): void {
  process.on('uncaughtException', (error) => {
    fail(error)
    process.exit()
  })
  // A reader such as `head` may close the pipe early. The command goes on, and ends with its own code.
  process.stdout.once('error', (cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'EPIPE') fail(new Error(`Cannot write the output: ${faultOf(cause).message}`, { cause }))
  })
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
}
