import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '@/lib/paths'
import { schemaDiff } from './schema-diff'
import { withScratchStore } from './scratch-store'

const name = process.argv[2]
if (!name) throw new Error('Usage: npm run migration -- NAME')

await withScratchStore(async (store) => {
  const sql = await schemaDiff(store.url)
  if (!sql) throw new Error('The migrations already agree with the schema')
  const folder = packagePath(
    'prisma',
    'migrations',
    `${new Date().toISOString().replaceAll(/\D/g, '').slice(0, 14)}_${name}`,
  )
  mkdirSync(folder)
  writeFileSync(join(folder, 'migration.sql'), sql)
  console.log(`Wrote ${folder}`)
})
