import type { Command } from 'commander'
import { writeBackup } from '@/ingest/transfer/write'
import { counted } from '@/lib/words'
import { print, progress } from '../output'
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
        print(`Wrote ${counted(await writeBackup(file, store, options, progress), 'release')} to ${file}.`)
      }),
    )
}
