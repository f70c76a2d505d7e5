import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { packagePath } from '@/lib/paths'
import { packageFile, percentile, report, ROCM_HEALTH, timed } from './measure'
import { inRounds, medianSeconds } from './rounds'

const ROUNDS = 5
const GOAL_SECONDS = 3

/** Against every release of the sample. No server runs, so each `compat` also starts and stops Postgres. */
export async function benchCompat(downloads: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'rocm-health-bench-'))
  const seconds = async (...args: string[]): Promise<number> =>
    (await timed(['env', 'DATABASE_URL=', `ROCM_HEALTH_DATA=${folder}`, ...ROCM_HEALTH, ...args])).seconds
  try {
    await seconds('import', packagePath('prisma', 'sample.rhx'))
    const input = packageFile(downloads, 'trixie', 'libspfft1')
    const rounds = await inRounds(ROUNDS, {
      scan: () => seconds('scan', input),
      compat: () => seconds('compat', input),
    })
    const more = percentile(
      rounds.map(({ compat, scan }) => compat - scan),
      0.5,
    )
    const figure = `${medianSeconds(rounds, 'compat')}, ${more.toFixed(2)} s more`
    report(
      'compat over the sample',
      figure,
      `scan ${medianSeconds(rounds, 'scan')}`,
      `${GOAL_SECONDS} s more`,
      more <= GOAL_SECONDS,
    )
  } finally {
    rmSync(folder, { recursive: true })
  }
}
