import { readBackup, type BackupFilter } from '@/lib/db/backup/read'
import { ALL_ROLES, loadBuilds } from '@/lib/db/builds'
import { compatTables } from '@/lib/db/compat-tables'
import { loadHeaderTexts } from '@/lib/db/header-texts'
import type { Store } from '@/lib/db/store'
import type { Build } from '@/lib/facts'
import { Compat } from '@/lib/resources/compat'
import { candidateBackups } from '@/lib/use-cases/candidate-backup'
import { TransferRecord } from './records'
import { writeTransfer } from './write-lines'

/** Gives the number of releases written. */
export async function writeBackup(
  path: string,
  { db }: Store,
  filter: BackupFilter,
  progress?: (message: string) => void,
): Promise<number> {
  const { buildIds, distros } = await readBackup(db, filter)
  const withText = new Set<string>()
  async function* builds(): AsyncGenerator<Build> {
    for (const [done, id] of buildIds.entries()) {
      const [build] = await loadBuilds(db, [id], ALL_ROLES)
      if (!build) throw new Error('A release was removed during the export. Try again.')
      progress?.(`Exporting ${build.name} (${done + 1} of ${buildIds.length})`)
      // The database keeps the text once for each set of headers. The sample is handed on, and may not hold it.
      const needsText = !filter.sample && build.headers.count > 0 && !withText.has(build.headers.hash)
      withText.add(build.headers.hash)
      const headerTexts = needsText && (await loadHeaderTexts(db, build))
      yield headerTexts ? { ...build, headerTexts } : build
    }
  }
  async function* records(): AsyncGenerator<TransferRecord> {
    for (const distro of distros) yield { type: 'distro', ...distro, namesNoUrls: true }
    for await (const candidate of candidateBackups(db, filter)) yield { type: 'candidate', ...candidate }
    // A table spans distros, so only a backup of everything holds it.
    if (filter.distro ?? filter.release ?? filter.sample) return
    for await (const { answers, ...table } of compatTables(db))
      yield { type: 'compat', ...table, answers: Compat.parse(answers) }
  }
  await writeTransfer(path, builds(), records())
  return distros.flatMap(({ releases }) => releases).length
}
