/* The schema engine's WebAssembly build has no public API, which is why it and Prisma are pinned. */
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { PrismaPg } from '@prisma/adapter-pg'
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils'
import pg from 'pg'
import { once } from '@/lib/collections'
import { packagePath } from '@/lib/paths'

interface Bindings {
  __wbg_set_wasm(exports: WebAssembly.Exports): void
  SchemaEngine: {
    new: (
      options: object,
      log: () => void,
      adapter: unknown,
    ) => Promise<{ diff(request: object): Promise<{ stdout: string; exitCode: number }> }>
  }
}

const BINDINGS = '@prisma/schema-engine-wasm/schema_engine_bg'
const CHAR = 18
/** The adapter refuses the catalog's `"char"` and `name[]`, so they are read as `text` and `text[]`. */
const READ_AS = new Map([
  [CHAR, 25],
  [1003, 1009],
])

const loadEngine = once(async (): Promise<Bindings> => {
  const bindings = (await import(BINDINGS)) as Bindings
  const code = readFileSync(join(dirname(createRequire(import.meta.url).resolve(BINDINGS)), 'schema_engine_bg.wasm'))
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } })
  const { instance } = await WebAssembly.instantiate(code, {
    './schema_engine_bg.js': bindings as unknown as WebAssembly.ModuleImports,
  })
  bindings.__wbg_set_wasm(instance.exports)
  ;(instance.exports.__wbindgen_start as () => void)()
  return bindings
})

function catalogAdapter(pool: pg.Pool): PrismaPg {
  let types: number[] = []
  pool.on('connect', (client) =>
    (client as unknown as pg.Client).connection.prependListener(
      'rowDescription',
      ({ fields }: { fields: pg.FieldDef[] }) => {
        types = fields.map(({ dataTypeID }) => dataTypeID)
        for (const field of fields) field.dataTypeID = READ_AS.get(field.dataTypeID) ?? field.dataTypeID
      },
    ),
  )
  return new (class extends PrismaPg {
    override async connect(): ReturnType<PrismaPg['connect']> {
      const adapter = await super.connect()
      const query = adapter.queryRaw.bind(adapter)
      adapter.queryRaw = async (request) => {
        const result = await query(request)
        return {
          ...result,
          columnTypes: result.columnTypes.map((type, at) => (types[at] === CHAR ? ColumnTypeEnum.Character : type)),
        }
      }
      return adapter
    }
  })(pool)
}

/** The SQL that would take a database to `prisma/schema.prisma`, or an empty string if it is there. */
export async function schemaDiff(url: string): Promise<string> {
  const pool = new pg.Pool({ connectionString: url, max: 1 })
  try {
    const content = readFileSync(packagePath('prisma', 'schema.prisma'), 'utf8')
    const files = [{ path: 'schema.prisma', content }]
    const adapter = bindMigrationAwareSqlAdapterFactory(catalogAdapter(pool))
    const engine = await (
      await loadEngine()
    ).SchemaEngine.new({ datamodels: [['schema.prisma', content]] }, () => {}, adapter)
    const { stdout, exitCode } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    })
    return exitCode === 0 ? '' : stdout
  } finally {
    await pool.end()
  }
}
