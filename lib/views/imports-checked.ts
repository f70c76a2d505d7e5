import { sortedDistinct } from '../collections'
import type { StoredSnapshot } from '../db/releases'
import { loadFacts } from '../db/snapshots'
import type { Db } from '../db/store'
import type { Build } from '../facts'
import { whyAbsent } from '../release/absence'
import type { ImportsChecked } from '../resources'

/** Only a binary can show that it imports nothing. A `symbols` file never lists imports, and a Solus report may not. */
function showsImports({ evidence, binaries }: Build): boolean {
  return evidence === 'measured' || binaries.some(({ imports }) => imports.count > 0)
}

export async function importsCheckedIn(db: Db, snapshot: StoredSnapshot): Promise<ImportsChecked> {
  const facts = await loadFacts(db, snapshot)
  const { builds, unreadable } = facts
  const withCode = builds.filter(({ binaries }) => binaries.length > 0)
  const silent = withCode.filter((build) => !showsImports(build))
  return {
    packages: withCode.length - silent.length,
    unchecked: sortedDistinct([...silent, ...unreadable].map(({ name }) => name)),
    // What could not be read is named above.
    whole: whyAbsent({ ...facts, unreadable: [] }) === 'absent',
  }
}
