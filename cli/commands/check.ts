import type { Command } from 'commander'
import { scanPaths } from '@/ingest/scan'
import { InputError } from '@/lib/errors'
import { printoutOf } from '@/lib/output/readiness'
import { progress } from '@/lib/output/terminal'
import { mergedInputs } from '@/lib/release/inputs'
import type { Proposal } from '@/lib/use-cases/proposal'
import { architectureOption, forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { asGate, finishGate, type GateOptions } from '../gate'

interface Options extends ReleaseOptions, GateOptions, Proposal {
  baseline?: string
  snapshot?: number
  architecture?: string
  with?: string[]
  server?: string
}

function isChange({ with: paths, from, source, without }: Options): boolean {
  return [paths, from, source, without].some((given) => given !== undefined)
}

async function checkRemotely(server: string, options: Options): Promise<void> {
  if (!isChange(options))
    throw new InputError('--server judges a candidate: name its packages with --with, --source or --without')
  const result = await (await import('../remote')).checkOnServer(server, options, options.with ?? [])
  await finishGate({ ...printoutOf(result), link: result.url }, result, options)
}

/** The database's libraries are loaded only here, so that a job with `--server` never needs them. */
async function checkLocally(options: Options): Promise<void> {
  const [{ withStore }, { tryCandidate }, { catchUpFor }, { readinessOf }] = await Promise.all([
    import('../with-store'),
    import('@/ingest/candidate'),
    import('@/ingest/catch-up'),
    import('@/lib/views/readiness'),
  ])
  await withStore(async (store) => {
    const paths = options.with
    if (!isChange(options)) await catchUpFor(store, options, progress)
    const readiness = isChange(options)
      ? await tryCandidate(store, options, async (known) =>
          paths ? scanPaths(paths, { ...known, progress }) : mergedInputs([]),
        )
      : await readinessOf(store, options)
    await finishGate(printoutOf(readiness), readiness, options)
  })
}

export function define(program: Command): void {
  asGate(forRelease(program.command('check')))
    .description('say whether a stored release can ship')
    .option(
      '--baseline <release>',
      'a release, DISTRO/RELEASE, @ID, @previous or @none; by default the shipped snapshot, or else the release before',
    )
    .option('--snapshot <id>', 'judge an earlier snapshot of the release', wholeNumber(1))
    .addOption(architectureOption())
    .option(
      '--with <paths...>',
      'judge the release as if it held these packages or patches; by default, "new" is then what they bring',
    )
    .option('--from <release>', 'where --source comes from: a release, DISTRO/RELEASE or @ID')
    .option(
      '--source <names...>',
      'judge the release as if these source packages migrated into it, and name what must go with them',
    )
    .option('--without <packages...>', 'judge the release as if these binary packages were removed')
    .option(
      '--server <url>',
      'have this server judge the change, with the token in ROCM_HEALTH_TOKEN; needs no database',
    )
    .action((options: Options) =>
      options.server === undefined ? checkLocally(options) : checkRemotely(options.server, options),
    )
}
