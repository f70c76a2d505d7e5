// A step of the migration `url_names`. It is plain SQL, since it runs on the tables as they were then.
import type pg from 'pg'
import type { Build } from '../facts'
import type { Blob } from './blobs'
import { blobWithoutUrlNames, buildWithoutUrlNames, urlNamesIn, withoutUrlNames, type Traces } from './url-names'

const COLUMNS = {
  '"Source"': ['error'],
  '"Snapshot"': ['attachments'],
  '"VerdictEntry"': ['detail'],
  '"Release"': ['standing'],
  '"Event"': ['message', 'data'],
  '"Waiver"': ['"findingId"', 'extent'],
  '"SetUse"': ['owner'],
  'graphile_worker._private_jobs': ['payload'],
}

type Query = <Row>(sql: string, ...values: unknown[]) => Promise<Row[]>

async function tracesIn(query: Query): Promise<Traces> {
  const names = async (sql: string): Promise<string[]> => (await query<{ name: string }>(sql)).map(({ name }) => name)
  return {
    snapshots: await query(`
      SELECT coalesce(attachments -> 'unreadable', '[]') AS unreadable, coalesce(attachments -> 'exportLists', '[]') AS "exportLists", (
        SELECT coalesce(json_agg(json_build_object('source', held.source, 'name', name, 'version', version, 'format', format,
          'paths', CASE WHEN version = '' THEN jsonb_path_query_array(facts, '$.*[*].path') ELSE '[]' END)), '[]')
        FROM "SnapshotBuild" held JOIN "Build" build ON build.id = held."buildId" WHERE held."snapshotId" = snapshot.id
      ) AS builds FROM "Snapshot" snapshot`),
    failures: await query(`
      SELECT name AS source, error AS cause FROM "Source" WHERE error IS NOT NULL
      UNION SELECT each ->> 'name', each ->> 'cause' FROM "VerdictEntry", jsonb_path_query(detail, '$.troubled[*]') each
      UNION SELECT each ->> 'source', each ->> 'cause' FROM "Snapshot", jsonb_path_query(attachments, '$.unreadable[*]') each`),
    files: await query(`
      SELECT name AS source, file #>> '{}' AS file FROM "PullState", jsonb_path_query(indexes, '$.seen.item.file') file
      UNION SELECT split_part(key, ':', 2), file #>> '{}' FROM "ScanRecord", jsonb_path_query(attachments, '$.unreadable[*].file') file
        WHERE key LIKE 'url:%'`),
    otherSources: await names(`SELECT name FROM "Source" WHERE type <> 'url'`),
    publicNames: await names(
      `SELECT name FROM "Distro" UNION SELECT name FROM "Release" UNION SELECT name FROM "Source"`,
    ),
  }
}

export async function scrubUrlNames(client: pg.ClientBase): Promise<void> {
  const query: Query = async (sql, ...values) => (await client.query(sql, values)).rows
  const names = urlNamesIn(await tracesIn(query))
  await query(`DELETE FROM "ScanRecord" WHERE key LIKE 'url:%'`)
  await query(`UPDATE "PullState" SET indexes = '{}' WHERE name IN (SELECT name FROM "Source" WHERE type = 'url')`)
  await query(`UPDATE "Source" SET progress = NULL WHERE type = 'url'`)
  if (names.size === 0) return

  const mentions = (column: string): string =>
    `EXISTS (SELECT FROM unnest($1::text[]) secret WHERE strpos(lower(${column}::text), secret) > 0)`
  const secrets = [...names.keys()]
  for (const [table, columns] of Object.entries(COLUMNS)) {
    const [exists] = await query(`SELECT WHERE to_regclass($1) IS NOT NULL`, table)
    for (const column of exists ? columns : []) {
      const sql = `SELECT ctid, ${column} AS value FROM ${table} WHERE ${mentions(column)} FOR UPDATE`
      for (const { ctid, value } of await query<{ ctid: string; value: unknown }>(sql, secrets)) {
        const scrubbed = withoutUrlNames(value, names)
        const text = typeof scrubbed === 'string' ? scrubbed : JSON.stringify(scrubbed)
        await query(`UPDATE ${table} SET ${column} = $1 WHERE ctid = $2`, text, ctid)
      }
    }
  }
  const builds = `SELECT id, name, format, facts FROM "Build" WHERE version = '' AND ${mentions('facts')}`
  for (const { id, name, format, facts } of await query<{ id: number; facts: Build } & Pick<Build, 'name' | 'format'>>(
    builds,
    secrets,
  )) {
    const scrubbed = buildWithoutUrlNames({ ...facts, name, format }, names)
    await query(`UPDATE "Build" SET name = $1, facts = $2 WHERE id = $3`, scrubbed.name, JSON.stringify(scrubbed), id)
    if (!scrubbed.installation) await query(`DELETE FROM "SetUse" WHERE "buildId" = $1 AND role = 'files'`, id)
  }
  for (const { id } of await query<{ id: number }>(`SELECT id FROM "Candidate"`)) {
    for (const { assessment } of await query<{ assessment: Blob }>(
      `SELECT assessment FROM "Candidate" WHERE id = $1`,
      id,
    ))
      await query(
        `UPDATE "Candidate" SET assessment = $1 WHERE id = $2`,
        await blobWithoutUrlNames(assessment, names),
        id,
      )
  }
  await query(`DELETE FROM "Assessment"`)
}
