import type { Command } from 'commander'
import { forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { withStore } from '../context'
import { print, printJson, table } from '../output'

export function releases(program: Command): void {
  const command = program.command('releases').description('list the stored releases, or change their order')
  command
    .command('list', { isDefault: true })
    .description('list the releases with their verdicts')
    .option('--json', 'print them as JSON')
    .action((options: { json?: boolean }) =>
      withStore(async (store) => {
        const [{ listReleases }, { describeReleases }] = await Promise.all([
          import('@/lib/db/releases'),
          import('@/lib/views/releases'),
        ])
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
        await (await import('@/lib/db/decisions')).moveRelease(store, distro, release, position)
        const ordered = await (await import('@/lib/db/releases')).listReleases(store.db, distro)
        print(ordered.map(({ name }) => name).join(' → '))
      }),
    )
}
