import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { rocmHealth } from '@/e2e/support/product'
import { distinct } from '@/lib/collections'
import type { Readiness } from '@/lib/verdict/verdict'
import { packageFile, report, ROCM_HEALTH, timed, xzSeconds } from './measure'
import { footprintOf, reportMemory, type Footprint } from './memory'
import { inRounds, medianSeconds, ratioOf } from './rounds'

const SMALL_ROUNDS = 5
const LARGE_ROUNDS = 3
const VERDICT_CODES = [0, 1]
/** abipkgdiff sets bit 4 for a change and bit 8 for an incompatible one. */
const ABIPKGDIFF_CODES = [0, 4, 12]
const SMI_SUITES = ['bookworm', 'trixie']

const diff = async (...args: string[]): Promise<number> =>
  (await timed([...ROCM_HEALTH, 'diff', ...args], VERDICT_CODES)).seconds
const abipkgdiff = async (...args: string[]): Promise<number> =>
  (await timed(['abipkgdiff', ...args], ABIPKGDIFF_CODES)).seconds

async function inScratchFolder(use: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'rocm-health-bench-'))
  await use(folder).finally(() => rmSync(folder, { recursive: true }))
}

function reportLead(work: string, rounds: Record<'ours' | 'theirs', number>[], rival: string, goal: number): void {
  const lead = ratioOf(rounds, 'theirs', 'ours')
  const figure = `${medianSeconds(rounds, 'ours')}, ${lead.words} faster`
  report(work, figure, `${rival} ${medianSeconds(rounds, 'theirs')}`, `${goal}× faster`, lead.value >= goal)
}

/** The cache is measured in the same rounds, since its baseline is the plain diff. */
function benchRocblas(downloads: string): Promise<void> {
  const older = packageFile(downloads, 'trixie', 'librocblas0')
  const newer = packageFile(downloads, 'sid', 'librocblas4')
  return inScratchFolder(async (cache) => {
    await diff(older, '--cache', cache)
    const ofOlder = readdirSync(cache)
    const runs: Footprint[] = []
    const rounds = await inRounds(LARGE_ROUNDS, {
      floor: () => xzSeconds([older, newer]),
      async plain() {
        const run = await footprintOf(['diff', older, newer])
        runs.push(run)
        return run.seconds
      },
      theirs: () => abipkgdiff(older, newer),
      newAlone: () => diff(newer),
      oldCached() {
        for (const name of readdirSync(cache)) if (!ofOlder.includes(name)) rmSync(join(cache, name))
        return diff(older, newer, '--cache', cache)
      },
      bothCached: () => diff(older, newer, '--cache', cache),
    })
    const CACHED = 'the same with OLD in the cache, and NEW read and stored'
    for (const [work, ours, baseline, name, goal] of [
      ['diff of rocBLAS', 'plain', 'floor', 'xz', 1.25],
      ['diff of rocBLAS', 'plain', 'theirs', 'abipkgdiff', 1],
      [CACHED, 'oldCached', 'plain', 'no cache', 1],
      [CACHED, 'oldCached', 'newAlone', 'NEW alone', 1.25],
      ['the same with both in the cache', 'bothCached', 'plain', 'no cache', 0.2],
    ] as const) {
      const { value, words } = ratioOf(rounds, ours, baseline)
      const figure = `${medianSeconds(rounds, ours)}, ${words}`
      report(work, figure, `${name} ${medianSeconds(rounds, baseline)}`, `under ${goal}×`, value < goal)
    }
    reportMemory('the diff of rocBLAS', runs)
  })
}

/** Its GPU code is compressed again inside the package, which the baseline does not unpack. */
async function benchHipblaslt(downloads: string): Promise<void> {
  const path = packageFile(downloads, 'sid', 'libhipblaslt1')
  const rounds = await inRounds(LARGE_ROUNDS, { floor: () => xzSeconds([path]), ours: () => diff(path) })
  const figure = `${medianSeconds(rounds, 'ours')}, ${ratioOf(rounds, 'ours', 'floor').words}`
  report('diff of hipBLASLt alone', figure, `xz ${medianSeconds(rounds, 'floor')}`, '', true)
}

export async function benchDiff(downloads: string): Promise<void> {
  await benchRocblas(downloads)
  await benchHipblaslt(downloads)
  const packages = SMI_SUITES.map((suite) => packageFile(downloads, suite, 'librocm-smi64-1'))
  const rounds = await inRounds(SMALL_ROUNDS, { ours: () => diff(...packages), theirs: () => abipkgdiff(...packages) })
  reportLead('diff of rocm-smi', rounds, 'abipkgdiff', 10)
}

async function reportTypeBreaks(ourArguments: string[], theirArguments: string[]): Promise<void> {
  const { findings } = JSON.parse((await rocmHealth(['diff', ...ourArguments, '--json'])).stdout) as Readiness
  const breaks = findings.filter(({ check, severity }) => check === 'type-changed' && severity === 'blocker')
  const types = distinct(breaks.flatMap((finding) => finding.types))
  const { stdout } = spawnSync('abipkgdiff', theirArguments, { encoding: 'utf8', maxBuffer: 2 ** 30 })
  // It puts a changed type in quotes, and a mere parameter of a removed function in parentheses.
  const theirs = types.filter((type) => new RegExp(`'(struct |enum |union |typedef )?${type}\\**'`).test(stdout))
  const figure = `${types.length}: ${types.join(', ')}`
  report(
    'broken types found in rocm-smi',
    figure,
    `abipkgdiff reports ${theirs.length} of them`,
    'found',
    types.length > 0,
  )
}

export function benchHeaders(downloads: string): Promise<void> {
  return inScratchFolder(async (folder) => {
    const sides = SMI_SUITES.map((suite) => {
      const library = packageFile(downloads, suite, 'librocm-smi64-1')
      const headers = packageFile(downloads, suite, 'librocm-smi-dev')
      const path = mkdtempSync(join(folder, suite))
      symlinkSync(library, join(path, 'library.deb'))
      symlinkSync(headers, join(path, 'headers.deb'))
      return { path, library, headers }
    })
    const ours = sides.map(({ path }) => path)
    const theirs = [
      ...sides.flatMap(({ headers }, at) => [`--devel${at + 1}`, headers]),
      ...sides.map(({ library }) => library),
    ]
    const rounds = await inRounds(SMALL_ROUNDS, { ours: () => diff(...ours), theirs: () => abipkgdiff(...theirs) })
    reportLead('diff of rocm-smi with its headers', rounds, 'abipkgdiff --devel1 --devel2', 2)
    await reportTypeBreaks(ours, theirs)
  })
}
