import { counted, listed } from '../words'
import { shownCause } from './reader'
import type { Db } from './store'

export const SOURCE_FAULTS = ['failed', 'held', 'empty', 'unreadable'] as const

/** What the last pull of a source left wrong. It is shown at once, whether or not it costs the release its verdict. */
interface SourceFault {
  source: string
  kind: (typeof SOURCE_FAULTS)[number]
  message: string
}

interface Row {
  source: string
  distro: string
  release: string
  error: string | null
  failures: number
  isHeld: boolean
  isEmpty: boolean
  unreadable: string[]
  isPublished: boolean
  /** The mirror has other releases of the preset and not this one, of which nothing is shown. That is no fault. */
  isAbsent: boolean
}

export interface SourceOutcome extends Pick<Row, 'source' | 'distro' | 'release' | 'isPublished' | 'isAbsent'> {
  fault: SourceFault | null
}

function faultOf({ source, error, failures, isHeld, isEmpty, unreadable }: Row): SourceFault | null {
  if (failures > 0) return { source, kind: 'failed', message: `Its last pull failed: ${shownCause(error)}` }
  if (isHeld) return { source, kind: 'held', message: `It is held back: ${shownCause(error)}` }
  if (isEmpty) return { source, kind: 'empty', message: 'Its last pull found no package.' }
  if (unreadable.length === 0) return null
  const message = `It holds ${counted(unreadable.length, 'file')} that could not be read: ${listed(unreadable, 3)}.`
  return { source, kind: 'unreadable', message }
}

/** It goes by what the last pull left and not by the status, which changes as soon as the next pull is queued. */
export async function sourceOutcomes(db: Db): Promise<SourceOutcome[]> {
  const rows = await db.$queryRaw<Row[]>`
    SELECT source.name AS source, source.distro, source.release, source.error,
      coalesce(state.failures, 0) AS failures, state."heldPackages" IS NOT NULL AS "isHeld",
      snapshot.id IS NOT NULL AS "isPublished",
      state.lacking IS TRUE AND snapshot.id IS NULL
        AND EXISTS (SELECT FROM "Source" WHERE distro = source.distro AND "lastSuccessAt" IS NOT NULL) AS "isAbsent",
      source."lastSuccessAt" IS NOT NULL
        AND NOT EXISTS (SELECT FROM "SnapshotBuild" WHERE "snapshotId" = snapshot.id AND "source" = source.name)
        AND jsonb_path_exists(snapshot.attachments - 'indexes', '$.*[*] ? (@.source == $name)', own.name) IS NOT TRUE AS "isEmpty",
      coalesce(jsonb_path_query_array(snapshot.attachments, '$.unreadable[*] ? (@.source == $name).name', own.name), '[]')
        AS unreadable
    FROM "Source" source
    CROSS JOIN LATERAL (SELECT jsonb_build_object('name', source.name) AS name) own
    LEFT JOIN "PullState" state ON state.name = source.name
    LEFT JOIN "Distro" distro ON distro.name = source.distro
    LEFT JOIN "Release" release ON release."distroId" = distro.id AND release.name = source.release
    LEFT JOIN "Snapshot" snapshot ON snapshot.id = release."currentId"
    ORDER BY source.name`
  return rows.map((row) => ({ ...row, fault: row.isAbsent ? null : faultOf(row) }))
}

/** What each source left out of its release's newest snapshot for its size. */
export function oversizedPackages(db: Db): Promise<{ source: string }[]> {
  return db.$queryRaw`
    SELECT each.* FROM "Source" source
    JOIN "Distro" distro ON distro.name = source.distro
    JOIN "Release" release ON release."distroId" = distro.id AND release.name = source.release
    JOIN "Snapshot" snapshot ON snapshot.id = release."currentId",
    jsonb_to_recordset(snapshot.attachments -> 'oversized')
      AS each (source text, name text, version text, size float8, "limit" float8)
    WHERE each.source = source.name ORDER BY each.name`
}
