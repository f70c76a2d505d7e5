import type { Command } from 'commander'
import { readConfig } from '@/ingest/config'
import { runWorker } from '@/ingest/worker'
import { withWorkOptions, type WorkOptions } from '../arguments'
import { log } from '@/lib/output/terminal'
import { leaveAbandonedWork, untilStopped } from '../with-store'

export function define(program: Command): void {
  withWorkOptions(program.command('worker'))
    .description('pull the sources on their schedules, and deliver webhooks')
    .action(async (options: WorkOptions) => {
      const config = await readConfig(options.config)
      await untilStopped((store, signal) => runWorker(store, { config, jobs: options.jobs, signal, log })).finally(
        leaveAbandonedWork,
      )
    })
}
