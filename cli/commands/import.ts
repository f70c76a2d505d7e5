import type { Command } from 'commander'
import { listed } from '@/lib/words'
import { withStore } from '../context'
import { print, progress } from '../output'

export function importCommand(program: Command): void {
  program
    .command('import <file>')
    .description('load the releases of an export; none of them may exist yet')
    .action((file: string) =>
      withStore(async (store) => {
        const { importBackup } = await import('@/ingest/transfer/read')
        print(`Imported ${listed(await importBackup(store, file, progress)) || 'no release'}.`)
      }),
    )
}
