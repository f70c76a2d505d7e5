import { publicationTime, shownCause } from '../db/reader'
import { oversizedPackages, sourceOutcomes } from '../db/source-faults'
import { listTroubledSources, sourceRows, type SourceFilter } from '../db/sources'
import type { Db } from '../db/store'
import { servedSources } from '../queue/pulls'
import { Source } from '../resources/operations'

export async function listSources(db: Db, filter: SourceFilter = {}): Promise<Source[]> {
  const rows = await sourceRows(db, filter)
  const troubled = await listTroubledSources(db)
  const outcomes = new Map((await sourceOutcomes(db)).map((each) => [each.source, each]))
  const served = await servedSources(db)
  const oversized = await oversizedPackages(db)
  // Parsing drops the worker's own columns.
  return rows.map((row) => {
    const isAbsent = outcomes.get(row.name)?.isAbsent ?? false
    return Source.parse({
      ...row,
      status: isAbsent && row.status === 'failed' ? 'absent' : row.status,
      error: shownCause(row.error),
      progress: publicationTime() ? null : row.progress,
      lastPullAt: row.lastPullAt?.toISOString() ?? null,
      lastSuccessAt: row.lastSuccessAt?.toISOString() ?? null,
      nextPullAt: row.nextPullAt?.toISOString() ?? null,
      stale: row.staleAt !== null && row.staleAt <= new Date(),
      oversized: oversized.filter(({ source }) => source === row.name),
      fault: outcomes.get(row.name)?.fault ?? null,
      published: outcomes.get(row.name)?.isPublished ?? false,
      hasWorker: served.includes(row.name),
      troubled: !isAbsent && troubled.some(({ name }) => name === row.name),
    })
  })
}
