import type { Build } from '../../facts'
import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { SYSTEM_PACKAGE, UNPLACED } from '../placements'
import { relations } from './relations'
import { compareEopkgVersions, compareVersionsFirst } from './version-order'

/** Solus leaves a package's folder in place when another source takes the package over. */
function supersedes(newer: Build, older: Build): boolean {
  return (
    newer.name !== older.name &&
    newer.evidence === older.evidence &&
    newer.manifest.subpackages.includes(older.name) &&
    (newer.manifest.releaseNumber ?? 0) >= (older.manifest.releaseNumber ?? 0)
  )
}

export const eopkg: Ecosystem = {
  name: 'eopkg',
  formats: { eopkg: SYSTEM_PACKAGE, solus: UNPLACED },
  versions: { ...commonVersions(compareEopkgVersions), compareAcrossSources: compareVersionsFirst },
  relations,
  upgrades: {
    order: 'whole-system',
    takingOver: (name) => `\`replaces\` on ${name}`,
  },
  essentialCommands: ['bash', 'gawk', 'perl', 'python3'],
  isSourcePackage: ({ format }) => format === 'solus',
  // The pspec names the subpackages, and lists the files of each.
  reportsAllFiles: ({ manifest }) => manifest.subpackages.length > 0,
  superseded(builds) {
    const sources = builds.filter(({ manifest }) => manifest.subpackages.length > 0)
    return builds.flatMap((build) => {
      const by = sources.find((other) => supersedes(other, build))
      return by ? { build, by } : []
    })
  },
}
