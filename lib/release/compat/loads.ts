// Whether all of somebody's binaries load on a release.
import { distinct, sortedDistinct } from '../../collections'
import { listed } from '../../words'
import { architecturesIn } from '../architecture'
import type { Consumer } from '../binaries'
import { loadingOf, type Loading } from '../loading/loads'
import { isPlugIn } from '../loading/plug-ins'
import { consumersIn, type Stack } from '../stack'
import { linkedEdges, outsideFaults } from './outside'
import type { Placed } from './placed'
import type { SystemVersions } from './system'

interface Loads {
  loads: 'yes' | 'partly' | 'no' | 'unknown'
  /** One for each binary that fails or may, the sure ones first. */
  reasons: string[]
  /** The binaries that are of no use on this release, while others take their place. */
  spare: Set<Consumer>
  /** The libraries that it needs and that nothing was known of. */
  assumed: string[]
}

const RUNTIME_LIBRARY = /^(lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|stdc\+\+|gcc_s)\.so\.\d|ld-linux|ld64\.so)/

/** Plug-ins of which the host takes the one that fits, as `libops_rocm62.so` and `libops_rocm64.so`. */
function areVariants(stack: Stack, a: Consumer, b: Consumer): boolean {
  const pattern = ({ file }: Consumer): string => file.path.replaceAll(/\d+/g, '0')
  return pattern(a) === pattern(b) && isPlugIn(stack, a) && isPlugIn(stack, b)
}

/** Without `system`, the inputs are a whole system, whose libraries `loadingOf` sees itself. */
export function loadsOf({ stack, own }: Placed, release: Stack, system: SystemVersions | null): Loads {
  const all = own.flatMap((build) => consumersIn(stack, build))
  const offered = architecturesIn(release.builds)
  // A portable package may carry other architectures' binaries beside its own.
  const spare = new Set(all.filter(({ file }) => offered.length > 0 && !offered.includes(file.architecture)))
  const roots = all.filter((each) => !spare.has(each))
  if (roots.length === 0) {
    const built = listed(sortedDistinct(all.map(({ file }) => file.architecture)))
    const reasons = [`It is built for ${built}, and the release holds packages only for ${listed(offered)}.`]
    return { loads: stack.complete ? 'no' : 'unknown', reasons, spare, assumed: [] }
  }

  const loadings = roots.map((root): Loading & { root: Consumer } => {
    const found = [loadingOf(stack, root), ...(system ? outsideFaults(stack, release, root, system) : [])]
    const first = found.find(({ loads }) => loads === 'no') ?? found.find(({ loads }) => loads === 'unknown')
    return { ...(first ?? { loads: 'yes' }), root }
  })
  const failing = loadings.filter(({ loads }) => loads === 'no')
  const doubtful = loadings.filter(({ loads }) => loads === 'unknown')
  for (const { root } of failing)
    if (loadings.some((other) => other.loads !== 'no' && areVariants(stack, root, other.root))) spare.add(root)
  const fatal = failing.filter(({ root }) => !spare.has(root))
  const needs = system ? roots.flatMap((root) => linkedEdges(stack, root)) : []
  return {
    loads: fatal[0] ? 'no' : doubtful[0] ? 'unknown' : failing[0] ? 'partly' : 'yes',
    reasons: distinct([...fatal, ...doubtful, ...failing].flatMap((each) => (each.loads === 'yes' ? [] : each.reason))),
    spare,
    assumed: sortedDistinct(
      needs.flatMap(({ asker, name, status }) =>
        status === 'external' && own.includes(asker.build) && !RUNTIME_LIBRARY.test(name) ? name : [],
      ),
    ),
  }
}
