// packaging.python.org/en/latest/specifications/platform-compatibility-tags
import { distinct } from '../../collections'
import type { Build } from '../../facts'

/** The minor versions of Python 3 that are in use. */
const CURRENT = [10, 11, 12, 13, 14]

/** A wheel for no one ABI also installs on the Pythons after the one that it names. */
function minorsOf(tag: string): number[] {
  const [, kind, stated, abi] = /^(cp|py)3(\d+)-([^-]+)/i.exec(tag) ?? []
  if (!stated) return CURRENT
  const least = Number(stated)
  const later = kind === 'py' || abi === 'abi3' ? CURRENT.filter((minor) => minor >= least) : []
  return later.length > 0 ? later : [least]
}

export function pythonsOf({ installation }: Build): string[] {
  const minors = installation?.metadata?.wheel?.format?.tags.flatMap(minorsOf) ?? []
  return distinct(minors.length > 0 ? minors : CURRENT)
    .slice(0, 2 * CURRENT.length)
    .map((minor) => `3.${minor}`)
}
