import { posix } from 'node:path'
import type { HunkLine } from '@/ingest/text/hunks'
import { knownComponent, packageComponent } from '@/lib/rocm/components'
import type { Rebuild } from '@/lib/facts'
import { compareTargets, sortedTargets } from '@/lib/rocm/targets'
import { isGpuObject, sideFileTarget } from '../side-file-names'
import { judgePart, unexplainedDifference } from './judge'
import { splitByTarget } from './parts'

const MACHINE_CODE = 'Machine code is not checked: the diff is judged by its names of eight or more characters.'
const HIDDEN_TARGETS =
  'A target whose name lies outside every hunk cannot be seen, so its lines count for a target beside it or for the host.'

/** What the diff of a file's strings shows. `cut` says that these lines stop short of the file's end. */
export function rebuildFromStrings(path: string, lines: HunkLine[], cut: boolean): Rebuild {
  const { parts, last } = splitByTarget(lines, fileTarget(path))
  const judged = [...parts]
    .filter(([, part]) => part.some(({ sign }) => sign !== ' '))
    .map(([id, part]) => ({ id, part, difference: judgePart(part, cut && id === last) }))
  // Hashes and addresses follow from any change, so mute strings are a difference of their own only if nothing else is.
  const isExplained = judged.some(({ difference }) => difference)
  const differences = judged.flatMap(({ id, part, difference }) => {
    if (difference) return [{ id, difference }]
    return isExplained ? [] : [{ id, difference: unexplainedDifference(part) }]
  })
  const mute = sortedTargets(judged.flatMap(({ id, difference }) => (id && !difference ? id : [])))
  return {
    library: posix.basename(path),
    component: componentOf(path),
    evidence: 'reported',
    partial: cut,
    targets: differences
      .flatMap(({ id, difference }) => (id ? [{ id, ...difference }] : []))
      .sort((a, b) => compareTargets(a.id, b.id)),
    host: differences.find(({ id }) => id === null)?.difference ?? null,
    unchecked: [
      MACHINE_CODE,
      HIDDEN_TARGETS,
      mute.length > 0 && `The code for ${mute.join(', ')} differs, in strings that do not show how.`,
      cut &&
        `The diff is cut off in the part for ${last ?? 'the host'}: ` +
          'names that it adds or removes there may only have moved, and the rest of the file is not seen.',
    ].filter((remark) => remark !== false),
  }
}

/** For a file whose strings are the same, while its code or data is not. */
export function unexplainedRebuild(path: string, lines: HunkLine[]): Rebuild {
  const id = fileTarget(path)
  const difference = unexplainedDifference(lines)
  const place = id ? { targets: [{ id, ...difference }] } : { host: difference }
  return { ...rebuildFromStrings(path, [], false), ...place, unchecked: [MACHINE_CODE] }
}

function fileTarget(path: string): string | null {
  return isGpuObject(path) ? sideFileTarget(path) : null
}

/** A side file's component is in its path, as in `rocblas/library/Kernels.so-000-gfx1030.hsaco`. */
function componentOf(path: string): string {
  const known = path
    .split('/')
    .map((part) => knownComponent(part))
    .findLast(Boolean)
  return known ?? packageComponent(posix.basename(path))
}
