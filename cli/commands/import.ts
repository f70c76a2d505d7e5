import type { Command } from 'commander'
import { importBackup } from '@/ingest/import-backup'
import { listed } from '@/lib/words'
import { print, progress } from '@/lib/output/terminal'
import { withStore } from '../with-store'

export function define(program: Command): void {
  program
    .command('import <file>')
    .description('load the releases of an export; none of them may exist yet')
    .action((file: string) =>
      withStore(async (store) => {
        print(`Imported ${listed(await importBackup(store, file, progress)) || 'no release'}.`)
      }),
    )
}
