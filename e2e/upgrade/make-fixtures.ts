// Has a released program store test/support/small-distro.ts, and keeps all that it wrote for later versions to open.
// Usage: TEST_DATABASE_URL=… tsx e2e/upgrade/make-fixtures.ts NAME [PROGRAM], on a server that pg_dump can read.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchDatabase } from '@/test/support/database'
import { smallDistro } from '@/test/support/small-distro'
import { FFT_HEADER, grown, typedRelease } from '@/test/support/typed-packages'
import { PROGRAM } from '../support/product'

const [name, program = PROGRAM] = process.argv.slice(2)
if (!name) throw new Error('Name the release, such as 0.2.0')
const target = join(import.meta.dirname, name)
if (existsSync(target)) throw new Error(`${name} is released, and its fixtures are never made again`)

const TYPED = {
  first: typedRelease('1-1'),
  grown: typedRelease('2-1', { fft: grown(FFT_HEADER) }),
  rewritten: typedRelease('2-2', { fft: FFT_HEADER.replace('{ int', '{ char name[64]; int') }),
}

const scratch = scratchSpace()
const under = (folder: string, files: object) =>
  Object.entries(files).map(([path, file]) => [`${folder}/${path}`, file])
const cwd = scratch.folder({
  ...Object.fromEntries([...under('old', smallDistro('old')), ...under('new', smallDistro('new'))]),
  ...Object.fromEntries(Object.entries(TYPED).flatMap(([step, files]) => under(step, files))),
  'torn/librocfft0_6.5-1_amd64.deb': 'junk',
  'torn/librocfft0.deb': smallDistro('old')['librocfft0.deb'],
  'torn/extra.def': 'EXPORTS\n  rocfft_setup\n  rocfft_execute\n',
  'policy.yaml': 'targets: [gfx1100]\nexclude:\n  rocblas: [gfx1100]\nprivate: ["internal_*"]\n',
  'out/.keep': '',
})
const database = await scratchDatabase()

function run(command: string, ...more: string[]): string {
  const env = { ...process.env, DATABASE_URL: database.url }
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve(program), ...command.split(' '), ...more], {
    cwd,
    env,
    encoding: 'utf8',
  })
  if (status === 2) throw new Error(stderr)
  return stdout.trim()
}

try {
  run('ingest old --distro demo --release old')
  run('ingest new --distro demo --release new')
  run('ingest torn torn/extra.def --distro other --release torn')
  run('policy set policy.yaml --distro demo')
  const waiver = 'waiver add target-lost:rocfft:x86_64:librocfft --distro demo --release new --expires 2999-01-01'
  const token = run('token create ci')
  run(waiver, '--reason', 'Dropped upstream', '--token', token)
  const ingest = (step: string, distro: string, release: string): string =>
    run(`ingest ${step} --distro ${distro} --release ${release}`)
  // In each distro a struct grows and is waived. `rewritten` then changes it again, and `rolling` has one release.
  for (const distro of ['grown', 'rewritten', 'rolling']) {
    ingest('first', distro, distro === 'rolling' ? 'new' : 'old')
    ingest('grown', distro, 'new')
    const add = `waiver add type-changed:rocfft:x86_64:librocfft --distro ${distro} --release new --expires 2999-01-01`
    run(add, '--reason', 'No users', '--token', token, ...(distro === 'rolling' ? ['--baseline', '@previous'] : []))
  }
  ingest('rewritten', 'rewritten', 'new')
  run('export out/backup.rhx')
  for (const side of ['old', 'new']) run(`scan ${side} --export out/${side}.rhx`)
  const answers = {
    new: run('check --distro demo --release new --json'),
    torn: run('check --distro other --release torn --json'),
    diff: run('diff old new --json'),
  }
  const brief = Object.entries(answers).map(([key, json]) => {
    const { verdict, counts, findings } = JSON.parse(json) as Record<string, unknown>
    return [key, { verdict, counts, findings }]
  })
  writeFileSync(join(cwd, 'out', 'answers.json'), `${JSON.stringify(Object.fromEntries(brief))}\n`)
  const flags = ['--inserts', '--no-owner', '--no-privileges', '--no-comments']
  const dump = execFileSync('pg_dump', [...flags, database.url], { encoding: 'utf8' })
  // Comments and psql's own commands go, so that any client can run it.
  writeFileSync(join(cwd, 'out', 'dump.sql'), dump.replaceAll(/^(--.*|\\.*)?\n/gm, ''))
  cpSync(join(cwd, 'out'), target, { recursive: true, filter: (path) => !path.endsWith('.keep') })
} finally {
  await database.drop()
  scratch.remove()
}
