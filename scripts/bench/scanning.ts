import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { PROGRAM } from '@/e2e/support/product'
import { withScratchStore } from '../scratch-store'
import { packageFile, percentile, report, ROCM_HEALTH, timed, xzSeconds } from './measure'

const VERDICT_CODES = [0, 1]
/** abipkgdiff sets bit 4 for a change and bit 8 for an incompatible one. */
const ABIPKGDIFF_CODES = [0, 4, 12]
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'

const seconds = (value: number): string => `${value.toFixed(2)} s`

export async function benchDiff(downloads: string): Promise<void> {
  const large = [packageFile(downloads, 'trixie', 'librocblas0'), packageFile(downloads, 'sid', 'librocblas4')]
  const floor = await xzSeconds(large)
  const ours = (await timed([...ROCM_HEALTH, 'diff', ...large], VERDICT_CODES)).seconds
  const theirs = (await timed(['abipkgdiff', ...large], ABIPKGDIFF_CODES)).seconds
  report(
    'diff of rocBLAS',
    `${seconds(ours)}, ${(ours / theirs).toFixed(2)}×`,
    `abipkgdiff ${seconds(theirs)}`,
    'under 1×',
    ours < theirs,
  )
  report('the same', `${(ours / floor).toFixed(2)}×`, `xz ${seconds(floor)}`, 'toward 1.25×', ours / floor <= 1.25)

  const small = ['bookworm', 'trixie'].map((suite) => packageFile(downloads, suite, 'librocm-smi64-1'))
  const median = async (command: string[], codes: number[]): Promise<number> => {
    const runs: number[] = []
    while (runs.length < 5) runs.push((await timed([...command, ...small], codes)).seconds)
    return percentile(runs, 0.5)
  }
  const [quick, slow] = [
    await median([...ROCM_HEALTH, 'diff'], VERDICT_CODES),
    await median(['abipkgdiff'], ABIPKGDIFF_CODES),
  ]
  report(
    'diff of rocm-smi',
    `${seconds(quick)}, ${(slow / quick).toFixed(1)}× faster`,
    `abipkgdiff ${seconds(slow)}`,
    '5× faster',
    slow / quick >= 5,
  )
}

export async function benchMemory(downloads: string): Promise<void> {
  for (const name of ['librocblas4', 'libhipblaslt1', 'librocsparse1']) {
    const { stderr } = await timed([
      process.execPath,
      '--import',
      PRINT_PEAK,
      PROGRAM,
      'scan',
      packageFile(downloads, 'sid', name),
    ])
    const megabytes = (Number(stderr.trim().split('\n').at(-1)) * 1_024) / 1e6
    report(`scan of ${name}`, `${megabytes.toFixed(0)} MB in Node`, '', '512 MB', megabytes <= 512)
  }
}

export async function benchIngest(downloads: string): Promise<void> {
  const suite = join(downloads, 'trixie')
  const floor = await xzSeconds(readdirSync(suite).map((name) => join(suite, name)))
  await withScratchStore(async () => {
    const ingest = async (): Promise<number> =>
      (await timed([...ROCM_HEALTH, 'ingest', suite, '--distro', 'debian', '--release', 'trixie'])).seconds
    const [first, again] = [await ingest(), await ingest()]
    report(
      'ingest of trixie',
      `${seconds(first)}, ${(first / floor).toFixed(2)}×`,
      `xz ${seconds(floor)}`,
      '2.5×',
      first / floor <= 2.5,
    )
    report(
      'again, unchanged',
      `${seconds(again)}, ${((again / first) * 100).toFixed(1)}%`,
      'the first ingest',
      '10%',
      again / first <= 0.1,
    )
  })
}
