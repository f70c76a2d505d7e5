import type { Inputs } from '@/lib/release/inputs'
import type { Attachments, Build, Contents } from '@/lib/facts'
import { readBackup, type BackupFilter } from '@/lib/db/backup/read'
import { candidateBackups } from '@/lib/use-cases/candidate-backup'
import { ALL_ROLES, loadBuilds } from '@/lib/db/builds'
import type { Store } from '@/lib/db/store'
import type { TransferRecord } from './records'
import { writeTransfer } from './write-lines'

function attachmentsOf({ unreadable, rebuilds, exportLists }: Contents): Attachments {
  return { unreadable: unreadable.map(({ realPath, ...named }) => named), rebuilds, exportLists }
}

export function writeScan(path: string, contents: Contents): Promise<void> {
  return writeTransfer(path, contents.builds, [{ type: 'scan', ...attachmentsOf(contents) }])
}

/** A scan with the text of its headers, which only the server can parse, among those of the release. */
export function writeCandidate(path: string, inputs: Inputs): Promise<void> {
  const { builds, passedOver } = inputs
  return writeTransfer(path, builds, [{ type: 'scan', ...attachmentsOf(inputs), passedOver }], { withTexts: true })
}

/** Gives the number of releases written. */
export async function writeBackup(
  path: string,
  { db }: Store,
  filter: BackupFilter,
  progress?: (message: string) => void,
): Promise<number> {
  const { buildIds, distros } = await readBackup(db, filter)
  async function* builds(): AsyncGenerator<Build> {
    for (const [done, id] of buildIds.entries()) {
      const [build] = await loadBuilds(db, [id], ALL_ROLES)
      if (!build) throw new Error('A release was removed during the export. Try again.')
      progress?.(`Exporting ${build.name} (${done + 1} of ${buildIds.length})`)
      yield build
    }
  }
  async function* records(): AsyncGenerator<TransferRecord> {
    for (const distro of distros) yield { type: 'distro', ...distro }
    for await (const candidate of candidateBackups(db, filter)) yield { type: 'candidate', ...candidate }
  }
  await writeTransfer(path, builds(), records())
  return distros.flatMap(({ releases }) => releases).length
}
