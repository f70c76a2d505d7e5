import { Option, type Command } from 'commander'
import { readConfig } from '@/ingest/config'
import { sweepFolders } from '@/ingest/worker/upkeep'
import { InputError } from '@/lib/errors'
import { print, printJson, table } from '@/lib/output/terminal'
import { prunedInWords, retentionInWords } from '@/lib/pruning-words'
import { RetentionSetting, THINNINGS, type Pruning } from '@/lib/resources/retention'
import { dryRun, prune, storedRetention } from '@/lib/use-cases/prune'
import { figure, listed } from '@/lib/words'
import { wholeNumber } from '../arguments'
import { withStore } from '../with-store'

interface Options extends Partial<RetentionSetting> {
  config?: string
  dryRun?: boolean
  json?: boolean
  unlessSet?: boolean
}

function linesOf(pruning: Pruning & { postponed?: boolean }, isDry: boolean): string[] {
  const rows = pruning.releases.map(({ distro, release, kept, dropped }) => [
    `${distro} ${release}`,
    figure(kept),
    listed(dropped.map((id) => `@${id}`)),
  ])
  const size = pruning.builds > 0 ? ` The builds' facts take ${figure(Math.ceil(pruning.bytes / 1_000))} kB.` : ''
  return [
    retentionInWords(pruning.retention),
    ...(rows.length > 0 ? table([['RELEASE', 'KEPT', 'DROPPED'], ...rows]) : []),
    `${isDry ? 'Would delete' : 'Deleted'} ${prunedInWords(pruning).join(', ') || 'nothing'}.${size}`,
    ...(pruning.postponed ? ['A pull is under way, so unused builds are left for a later run.'] : []),
  ]
}

export function define(program: Command): void {
  program
    .command('prune')
    .description('thin old snapshots as `retention` says, and delete what is expired or unused')
    .option('--dry-run', 'only say what would be deleted')
    .option('--config <file>', "the file with `retention` (default: rocm-health.yaml, or else the workers' setting)")
    .option('--days <n>', 'in place of the setting, keep every snapshot for so many days', wholeNumber(0, 36_500))
    .addOption(
      new Option('--older <kept>', 'with --days: which older ones to keep (default: monthly)').choices(THINNINGS),
    )
    .option('--unless-set', 'with --days: where `retention` is set, go by that')
    .option('--json', 'print the result as JSON')
    .action(async ({ days, older, config: path, dryRun: isDry = false, json, unlessSet }: Options) => {
      if (older && days === undefined) throw new InputError('--older needs --days')
      if (unlessSet && days === undefined) throw new InputError('--unless-set needs --days')
      const set = days === undefined || unlessSet ? (await readConfig(path))?.retention : undefined
      const given = days === undefined ? set : (set ?? RetentionSetting.parse({ days, older }))
      await withStore(async (store) => {
        const retention = given === undefined ? await storedRetention(store.db) : given
        if (!isDry) await sweepFolders(store)
        const pruning = isDry ? await dryRun(store, retention) : await prune(store, retention)
        return json ? printJson(pruning) : print(linesOf(pruning, isDry))
      })
    })
}
