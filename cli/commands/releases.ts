import { userInfo } from 'node:os'
import { Option, type Command } from 'commander'
import { listReleases } from '@/lib/db/releases'
import { print, printJson, table } from '@/lib/output/terminal'
import { moveRelease } from '@/lib/use-cases/decisions'
import { ship, unship } from '@/lib/use-cases/ship'
import { describeReleases, releaseJson } from '@/lib/views/releases'
import { forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { withStore } from '../with-store'

interface ShipOptions extends ReleaseOptions {
  snapshot?: number
  author?: string
  undo?: boolean
  json?: boolean
}

export function define(program: Command): void {
  const command = program
    .command('releases')
    .description('list the stored releases, mark one as shipped, or change their order')
  command
    .command('list', { isDefault: true })
    .description('list the releases with their verdicts')
    .option('--json', 'print them as JSON')
    .action((options: { json?: boolean }) =>
      withStore(async (store) => {
        const items = await describeReleases(store, await listReleases(store.db))
        if (options.json) return printJson({ items })
        const rows = items.map(({ distro, name, base, snapshot, packages, verdict, summary }) => [
          distro,
          base === null ? name : `${name} (on ${base})`,
          `@${snapshot.id}${snapshot.sample ? ' (sample)' : ''}`,
          String(packages),
          `${verdict}: ${summary}`,
        ])
        print(table([['DISTRO', 'RELEASE', 'SNAPSHOT', 'PACKAGES', 'VERDICT'], ...rows]))
      }),
    )
  forRelease(command.command('ship'))
    .description('mark a snapshot as shipped: drift up to it is accepted, and it becomes the baseline')
    .option('--snapshot <id>', 'by default the newest', wholeNumber(1))
    .option('--author <name>', 'by default your login name')
    .addOption(new Option('--undo', 'take back the newest mark').conflicts('snapshot'))
    .option('--json', 'print the release as JSON')
    .action(({ author = userInfo().username, undo, json, ...query }: ShipOptions) =>
      withStore(async (store) => {
        await (undo ? unship : ship)(store, query, author)
        const release = await releaseJson(store, query)
        if (json) return printJson(release)
        const { distro, name, shipped, baseline, verdict, summary } = release
        print(
          shipped
            ? `Snapshot ${baseline?.id} is marked as shipped, by ${shipped.by}.`
            : 'No snapshot is marked as shipped.',
        )
        print(`${distro} ${name} is ${verdict}. ${summary}`)
      }),
    )
  forRelease(command.command('move'))
    .description("set a release's place in its distro; each is judged against the one before it")
    .requiredOption('--position <n>', '1 is the oldest', wholeNumber(1))
    .action(({ distro, release, position }: ReleaseOptions & { position: number }) =>
      withStore(async (store) => {
        await moveRelease(store, distro, release, position)
        const ordered = await listReleases(store.db, distro)
        print(
          ordered
            .filter(({ base }) => base === null)
            .map(({ name }) => name)
            .join(' → '),
        )
      }),
    )
}
