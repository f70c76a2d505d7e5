import type { Command } from 'commander'
import { wholeNumber } from '../arguments'
import { untilStopped } from '../context'
import { log } from '../output'

export interface WorkOptions {
  config?: string
  jobs: number
}

export function withWorkOptions(command: Command): Command {
  return command
    .option('--config <file>', 'the sources, policies and webhooks (default: rocm-health.yaml)')
    .option('--jobs <n>', 'how many packages to download and scan at once', wholeNumber(1, 16), 1)
}

/** A scan that was given up cannot be interrupted at every point, and must not keep the process alive. */
export function leaveAbandonedWork(): void {
  setTimeout(() => process.exit(), 200).unref()
}

export function worker(program: Command): void {
  withWorkOptions(program.command('worker'))
    .description('pull the sources on their schedules, and deliver webhooks')
    .action(async (options: WorkOptions) => {
      const [{ readConfig }, { runWorker }] = await Promise.all([import('@/ingest/config'), import('@/ingest/worker')])
      const config = await readConfig(options.config)
      await untilStopped((store, signal) => runWorker(store, { config, jobs: options.jobs, signal, log })).finally(
        leaveAbandonedWork,
      )
    })
}
