import type { Command } from 'commander'
import { readConfig } from '@/ingest/config'
import type { Source } from '@/ingest/sources/source'
import { describeOutcome } from '@/ingest/worker/pull'
import { pullOnce } from '@/ingest/worker/pull-once'
import { groupBy } from '@/lib/collections'
import { listReleases } from '@/lib/db/releases'
import { InputError } from '@/lib/errors'
import { listed } from '@/lib/words'
import { withWorkOptions, type WorkOptions } from '../arguments'
import { endProgress, EXIT, log, print, progress } from '@/lib/output/terminal'
import { leaveAbandonedWork, untilStopped } from '../with-store'

interface Options extends WorkOptions {
  accept?: boolean
  prune?: boolean
}

/** Someone waits for a pull, and one scanner leaves cores idle while it downloads, stores or reads code objects. */
const JOBS = 2

function leftOut(preset: string, lacking: Source[], all: Source[]): string {
  const others = all.filter((each) => each.distro === preset && each.isOptional && !lacking.includes(each))
  const follow = `rocm-health follow ${preset} --release ${others.map(({ release }) => release).join()}`
  const names = listed(lacking.map(({ release }) => release))
  return `Going on without ${preset} ${names}. To follow only the rest, run "${follow}" and "rocm-health pull --prune".`
}

export function define(program: Command): void {
  withWorkOptions(program.command('pull [source...]'), JOBS)
    .description('pull every source once, or those named')
    .option('--accept', 'publish an index that was held back for shrinking or rolling back')
    .option('--prune', 'forget the sources and webhooks that the config no longer lists')
    .action(async (names: string[], { accept = false, prune, jobs, ...options }: Options) => {
      const config = await readConfig(options.config)
      if (!config)
        throw new InputError(
          'There is no rocm-health.yaml here. Make one with "rocm-health follow", or name one with --config.',
        )
      if (config.sources.length === 0) throw new InputError('The config file lists no sources.')
      const published: string[] = []
      const pulled: Source[] = []
      const lacking: Source[] = []
      const failed: Source[] = []
      await untilStopped(async (store, signal) => {
        await pullOnce(store, {
          config,
          names,
          accept,
          prune,
          jobs,
          signal,
          log,
          progress,
          report(source, outcome) {
            const { name, distro, release } = source
            endProgress()
            const line = `${name} (${distro} ${release}): ${describeOutcome(outcome)}`
            if (outcome.status === 'done' && outcome.snapshots > 0) published.push(name)
            if (outcome.status === 'done') {
              pulled.push(source)
              return print(line)
            }
            log(line)
            if (outcome.isLacking) lacking.push(source)
            else failed.push(source)
          },
        })
        if (failed.length > 0) process.exitCode = EXIT.error
        for (const [distro, own] of groupBy(lacking, ({ distro }) => distro)) {
          const isPulled = pulled.some((each) => each.distro === distro && each.isOptional)
          if (isPulled) log(leftOut(distro, own, config.sources))
          else if (!failed.some((each) => each.distro === distro)) {
            log(`Nothing of ${distro} was pulled. Check the --mirror and --release of "rocm-health follow ${distro}".`)
            process.exitCode = EXIT.error
          }
        }
        if (published.length > 0 && (signal.aborted || process.exitCode === EXIT.error))
          log(`The new snapshots of ${listed(published)} are stored all the same.`)
        if (signal.aborted) throw new InputError('Stopped. What was scanned is kept for the next pull.')
        if (published.length > 0 && (await listReleases(store.db)).some(({ current }) => current.sample))
          log(
            'The sample is still stored, and can be the baseline of your releases. To delete it, run "rocm-health remove --sample".',
          )
        if (published.length > 0 && process.stderr.isTTY)
          log('To see the dashboard, run "rocm-health serve" or "rocm-health publish public".')
      }).finally(leaveAbandonedWork)
    })
}
