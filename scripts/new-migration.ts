import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openStore } from '@/lib/db/store'
import { packagePath } from '@/lib/paths'
import { schemaDiff } from './schema-diff'

const name = process.argv[2]
if (!name) throw new Error('Usage: npm run migration -- NAME')

const scratch = (process.env.ROCM_HEALTH_DATA = mkdtempSync(join(tmpdir(), 'rocm-health-')))
const store = await openStore('')
try {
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
} finally {
  await store.close()
  rmSync(scratch, { recursive: true })
}
