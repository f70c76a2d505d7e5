import type { Command } from 'commander'
import { listMigrations } from '@/ingest/candidate'
import { catchUpFor } from '@/ingest/catch-up'
import { InputError } from '@/lib/errors'
import { endProgress, print, printJson, progress, table } from '@/lib/output/terminal'
import type { Migration } from '@/lib/resources'
import { counted } from '@/lib/words'
import { forRelease, type ReleaseOptions } from '../arguments'
import { withStore } from '../with-store'

interface Options extends ReleaseOptions {
  from?: string
  json?: boolean
}

function rowOf({ source, version, replaces, state, blockers, doubt }: Migration): string[] {
  const [first, ...rest] = blockers
  const cause = first ? `${first.message}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}` : (doubt ?? '')
  return [source, `${replaces ?? 'new'} → ${version ?? 'removed'}`, state, cause]
}

export function define(program: Command): void {
  forRelease(program.command('migrations'))
    .description('list the source packages that can migrate into a release now, and what holds the rest')
    .option(
      '--from <release>',
      'a release, DISTRO/RELEASE or @ID; by default the next release, or else an overlay on this one',
    )
    .option('--json', 'print them as JSON')
    .action(({ json, ...query }: Options) =>
      withStore(async (store) => {
        await catchUpFor(store, query, progress)
        const result = await listMigrations(store, query)
        endProgress()
        if (json) return printJson(result)
        const { from, into, items } = result
        if (!from) throw new InputError(`No release follows ${into.release} or lies on it: name one with --from`)
        const ready = items.filter(({ state }) => state === 'ready').length
        print(
          `${ready} of ${counted(items.length, 'source')} can migrate from ${from.release} into ${into.release} now.`,
        )
        if (items.length > 0) print(table([['SOURCE', 'VERSION', 'STATE', 'WHY'], ...items.map(rowOf)]))
      }),
    )
}
