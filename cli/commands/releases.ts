import type { Command } from 'commander'
import { moveRelease } from '@/lib/use-cases/decisions'
import { listReleases } from '@/lib/db/releases'
import { describeReleases } from '@/lib/views/releases'
import { forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { print, printJson, table } from '@/lib/output/terminal'
import { withStore } from '../with-store'

export function define(program: Command): void {
  const command = program.command('releases').description('list the stored releases, or change their order')
  command
    .command('list', { isDefault: true })
    .description('list the releases with their verdicts')
    .option('--json', 'print them as JSON')
    .action((options: { json?: boolean }) =>
      withStore(async (store) => {
        const items = await describeReleases(store, await listReleases(store.db))
        if (options.json) return printJson({ items })
        const rows = items.map(({ distro, name, snapshot, packages, verdict, summary }) => [
          distro,
          name,
          `@${snapshot.id}${snapshot.sample ? ' (sample)' : ''}`,
          String(packages),
          `${verdict}: ${summary}`,
        ])
        print(table([['DISTRO', 'RELEASE', 'SNAPSHOT', 'PACKAGES', 'VERDICT'], ...rows]))
      }),
    )
  forRelease(command.command('move'))
    .description("set a release's place in its distro; each is judged against the one before it")
    .requiredOption('--position <n>', '1 is the oldest', wholeNumber(1))
    .action(({ distro, release, position }: ReleaseOptions & { position: number }) =>
      withStore(async (store) => {
        await moveRelease(store, distro, release, position)
        const ordered = await listReleases(store.db, distro)
        print(ordered.map(({ name }) => name).join(' → '))
      }),
    )
}
