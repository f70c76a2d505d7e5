import type { Command } from 'commander'
import { emptyContents } from '@/lib/facts'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { findRelease } from '@/lib/db/releases'
import { removeDistro, removeRelease, removeSample } from '@/lib/use-cases/remove'
import type { Store } from '@/lib/db/store'
import { InputError } from '@/lib/errors'
import { listed } from '@/lib/words'
import { print } from '@/lib/output/terminal'
import { withStore } from '../with-store'

interface Options {
  distro?: string
  release?: string
  package?: string
  sample?: boolean
}

export function define(program: Command): void {
  program
    .command('remove')
    .description('delete a distro, a release or the sample, or drop a package from a release')
    .option('--distro <name>', 'the distro; alone, all of it is deleted')
    .option('--release <name>', 'the release, with its history and waivers')
    .option('--package <name>', 'only drop this package, rebuild result or export list, in a new snapshot')
    .option('--sample', 'the sample that the first start loaded')
    .action(async ({ distro, release, package: name, sample }: Options) => {
      const isWellFormed = sample
        ? [distro, release, name].every((each) => each === undefined)
        : distro && release !== '' && (name === undefined || release)
      if (!isWellFormed)
        throw new InputError('Give --sample, or --distro, or --distro and --release, or those two and --package')
      await withStore(async (store) => {
        if (distro && release && name !== undefined) return print(await dropPackage(store, distro, release, name))
        const removed = await (!distro
          ? removeSample(store)
          : release
            ? removeRelease(store, distro, release)
            : removeDistro(store, distro))
        print(`Removed ${listed(removed) || 'no release'}.`)
      })
    })
}

async function dropPackage(store: Store, distro: string, release: string, name: string): Promise<string> {
  await findRelease(store.db, distro, release)
  const { snapshotId } = await publish(store, {
    distro,
    release,
    source: MANUAL,
    contents: emptyContents(),
    complete: false,
    drop: [name],
  })
  return `Dropped ${name} in snapshot @${snapshotId}.`
}
