// Why a release does not hold something. Only what is `absent` is a fault or a removal; the rest is not checked.
import type { Build, Contents } from '../facts'
import type { Oversized } from '../facts/schema'

/** What is known of the packages that a release leaves out. */
export interface Completeness extends Pick<Contents, 'unreadable'> {
  /** All of its packages were pulled or ingested. */
  complete: boolean
  /** The sources whose selection may leave out ROCm packages. */
  narrowedBy?: string[] | undefined
  oversized?: Oversized[] | undefined
  /** The IDs of builds that are one package under two names, on the two sides of a comparison. */
  counterparts?: string[] | undefined
}

export type Absence = 'absent' | 'not-ingested' | 'not-selected' | 'unreadable' | 'oversized'

/** For a package that is known from another snapshot. A source's selection took it there, and so would here. */
export function whyPackageAbsent(release: Completeness, known?: Pick<Build, 'id' | 'name'>): Absence {
  if (!release.complete && !release.counterparts?.some((id) => id === known?.id)) return 'not-ingested'
  if (release.oversized?.some(({ name }) => name === known?.name)) return 'oversized'
  // An unreadable file could be any package, whatever it is called.
  return release.unreadable.length > 0 ? 'unreadable' : 'absent'
}

/** For a library, header or symbol that any package could give. */
export function whyAbsent(release: Completeness): Absence {
  const reason = whyPackageAbsent(release)
  return reason === 'absent' && release.narrowedBy ? 'not-selected' : reason
}

/** The same for a path, which a package without a list of files could hold. */
export function whyPathAbsent(release: Completeness & { listsAllFiles: boolean }): Absence | 'not-listed' {
  const reason = whyAbsent(release)
  return reason === 'absent' && !release.listsAllFiles ? 'not-listed' : reason
}
