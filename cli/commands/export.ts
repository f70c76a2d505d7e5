import type { Command } from 'commander'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { print, progress } from '@/lib/output/terminal'
import { counted } from '@/lib/words'
import { withStore } from '../with-store'

export function define(program: Command): void {
  program
    .command('export <file>')
    .description('write releases with their history, policies and waivers to a file; this is also the backup')
    .option('--distro <name>', 'only this distro')
    .option('--release <name>', 'only releases of this name')
    .option('--sample', 'mark the data as a dated sample')
    .action((file: string, options: { distro?: string; release?: string; sample?: boolean }) =>
      withStore(async (store) => {
        const releases = await keepingBuilds(store, () => writeBackup(file, store, options, progress))
        print(`Wrote ${counted(releases, 'release')} to ${file}.`)
      }),
    )
}
