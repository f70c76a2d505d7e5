import type { Command } from 'commander'
import { forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { withStore } from '../context'
import { asGate, finishGate, type GateOptions } from '../gate'
import { progress } from '../output'

interface Options extends ReleaseOptions, GateOptions {
  baseline?: string
  snapshot?: number
  with?: string[]
}

export function check(program: Command): void {
  asGate(forRelease(program.command('check')))
    .description('say whether a stored release can ship')
    .option('--baseline <release>', 'a release, DISTRO/RELEASE, @ID, @previous or @none; by default the release before')
    .option('--snapshot <id>', 'judge an earlier snapshot of the release', wholeNumber(1))
    .option(
      '--with <paths...>',
      'judge the release as if it held these packages or patches; the default baseline is then the release as it is',
    )
    .action((options: Options) =>
      withStore(async (store) => {
        const { readinessOf, reportOf } = await import('@/lib/views/readiness')
        const paths = options.with
        if (!paths) {
          const readiness = await readinessOf(store, options)
          return finishGate(reportOf(readiness), readiness, options)
        }
        const [{ tryCandidate }, { scanPaths }] = await Promise.all([
          import('@/ingest/ingest'),
          import('@/ingest/scan'),
        ])
        const readiness = await tryCandidate(store, options, (known) => scanPaths(paths, { ...known, progress }))
        await finishGate(reportOf(readiness), readiness, options)
      }),
    )
}
