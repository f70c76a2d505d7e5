import type { StaleBuild } from '@/lib/db/pulls/stale-builds'
import { SCANNER_VERSION, type Build } from '@/lib/facts'
import { counted } from '@/lib/words'

/** How many stale builds have been read again among these. One that a newer version replaced is not. */
export function countRescanned(stale: StaleBuild[], builds: Build[]): number {
  const identity = ({ name, version, architecture }: StaleBuild | Build): string => `${name} ${version} ${architecture}`
  const fresh = new Set(builds.filter(({ scanner }) => scanner >= SCANNER_VERSION).map(identity))
  return stale.filter((build) => fresh.has(identity(build))).length
}

export function rescanNotice(count: number): string {
  return `Rescanning ${counted(count, 'package')} for newer facts`
}
