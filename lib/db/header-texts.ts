import { z } from 'zod'
import type { Build, HeaderTexts } from '../facts'
import { fromBlob, toBlob } from './blobs'
import type { Db } from './store'

/** A build that came in the sample or an older export has none, until its package is scanned here. */
export async function lacksHeaderTexts(db: Db, { headers }: Build): Promise<boolean> {
  return headers.count > 0 && (await db.headerTexts.count({ where: { setHash: headers.hash } })) === 0
}

export async function storeHeaderTexts(db: Db, build: Build): Promise<void> {
  if (!build.headerTexts || !(await lacksHeaderTexts(db, build))) return
  const data = await toBlob(JSON.stringify([...build.headerTexts]))
  await db.headerTexts.createMany({ data: { setHash: build.headers.hash, data }, skipDuplicates: true })
}

export async function loadHeaderTexts(db: Db, { headers }: Build): Promise<HeaderTexts | null> {
  const row = await db.headerTexts.findUnique({ where: { setHash: headers.hash } })
  return row && new Map(z.array(z.tuple([z.string(), z.string()])).parse(JSON.parse(fromBlob(row.data))))
}
