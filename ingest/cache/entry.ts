import { randomUUID } from 'node:crypto'
import { rename } from 'node:fs/promises'
import { z } from 'zod'
import { once } from '@/lib/collections'
import type { Build } from '@/lib/facts'
import { contentHash } from '@/lib/facts/fact-set'
import { StoredBuild } from '@/lib/facts/schema'
import { fromStored, type SetSource } from '@/lib/facts/stored'
import { linesOf } from '../transfer/read-lines'
import type { TransferRecord } from '../transfer/records'
import { writeTransfer } from '../transfer/write-lines'

/** An entry is a saved scan of one build, with the text of its headers. */
export async function writeEntry(path: string, build: Build): Promise<void> {
  const scan: TransferRecord = { type: 'scan', unreadable: [], rebuilds: [], exportLists: [] }
  // Jobs in two containers can share the folder and have the same process ID.
  const draft = `${path}.${randomUUID()}`
  await writeTransfer(draft, [build], [scan], { fast: true })
  await rename(draft, path)
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('The entry is not whole.')
  return value
}

/**
 * Throws unless the entry is whole. This program wrote it, so xz's checksum stands in for the checks that an upload
 * gets, and a set is decoded only if it is compared.
 */
export async function readEntry(path: string): Promise<Build> {
  const lines: Buffer[] = []
  for await (const line of linesOf(path)) lines.push(line)
  const lists = new Map<string, { text: Buffer; names(): string[] }>()
  const sets = new Map<string, SetSource>()
  for (let at = 0; ;) {
    const record = JSON.parse(present(lines[at++]).toString()) as TransferRecord
    if (record.type === 'names') {
      const text = present(lines[at++])
      lists.set(record.hash, { text, names: once(() => z.array(z.string()).parse(JSON.parse(text.toString()))) })
    } else if (record.type === 'set') {
      const { text, names } = present(lists.get(record.names))
      const data = present(lines[at++])
      const columns = (): string => data.toString()
      sets.set(record.hash, { names, columns, packed: () => ({ names: text.toString(), columns: columns() }) })
    } else if (record.type === 'build') {
      const build = fromStored(StoredBuild.parse(record.build), ({ hash }) => present(sets.get(hash)))
      const texts = record.headerTexts?.map((text): [string, string] => [contentHash(text), text])
      return texts ? { ...build, headerTexts: new Map(texts) } : build
    }
  }
}
