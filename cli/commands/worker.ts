import type { Command } from 'commander'
import { readConfig } from '@/ingest/config'
import { sandboxNotice } from '@/ingest/sandbox-notice'
import { runWorker } from '@/ingest/worker'
import { withWorkOptions, type WorkOptions } from '../arguments'
import { log } from '@/lib/output/terminal'
import { leaveAbandonedWork, untilStopped } from '../with-store'

export function define(program: Command): void {
  withWorkOptions(program.command('worker'))
    .description('pull the sources on their schedules, and deliver webhooks')
    .action(async (options: WorkOptions) => {
      const config = await readConfig(options.config)
      // The probes take a moment, which neither the work nor the handlers of signals should wait for.
      void sandboxNotice().then((notice) => notice && log(notice))
      await untilStopped((store, signal) => runWorker(store, { config, jobs: options.jobs, signal, log })).finally(
        leaveAbandonedWork,
      )
    })
}
