import { SCANNER_VERSION, type Build } from '../../facts'
import { WITHOUT_ABIDW } from '../builds'
import type { Db } from '../store'

type Source = { name: string; distro: string; release: string }

export interface StaleBuild extends Pick<Build, 'name' | 'version' | 'architecture'> {
  id: number
}

/** The builds that a source has in its release's newest snapshot, and that an older scanner read, or one that lacked this machine's abidw. */
export function staleBuilds(
  db: Db,
  { name, distro, release }: Source,
  hasAbidw: boolean,
  except: number[] = [],
): Promise<StaleBuild[]> {
  const snapshot = { currentOf: { name: release, distro: { name: distro } } }
  const OR = [{ scanner: { lt: SCANNER_VERSION } }, ...(hasAbidw ? [{ apiKey: { endsWith: WITHOUT_ABIDW } }] : [])]
  return db.build.findMany({
    where: { OR, id: { notIn: except }, snapshots: { some: { source: name, snapshot } } },
    select: { id: true, name: true, version: true, architecture: true },
  })
}

/** Makes a pull due for each source with stale builds that no pull has tried. A failed or held one keeps its own times. */
export async function queueRescans(db: Db, sources: Source[], hasAbidw: boolean): Promise<void> {
  const resting = { status: 'idle', lastSuccessAt: { not: null } }
  const states = await db.pullState.findMany({ where: { source: resting }, select: { name: true, keptStale: true } })
  for (const { name, keptStale } of states) {
    const source = sources.find((each) => each.name === name)
    const rescanning = source ? (await staleBuilds(db, source, hasAbidw, keptStale)).length : 0
    if (rescanning === 0) continue
    // A pull that ended meanwhile has seen to them.
    const where = { name, ...resting, state: { keptStale: { equals: keptStale } } }
    await db.source.updateMany({ where, data: { rescanning, nextPullAt: new Date() } })
  }
}
