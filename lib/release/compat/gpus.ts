// Whether somebody's binaries have code for a GPU all the way down.
import { chainStarts, joinedCoverage, looseEnds, startCoverage, type ApplicationCoverage } from '../applications'
import type { Consumer } from '../binaries'
import { gpuRefusal } from '../coverage/refusals'
import { isRocmName } from '../installing/places'
import { loadOf } from '../loading/graph'
import type { Placed } from './placed'

/** Gives the answer for a processor. The binaries in `spare` are not used. */
export function coverageOn({ stack, own }: Placed, spare: Set<Consumer>): (processor: string) => ApplicationCoverage {
  const owners = new Map(own.flatMap((build) => chainStarts(stack, build).map((start) => [start, build] as const)))
  const used = [...owners].filter(([start]) => !spare.has(start))
  const loads = (a: Consumer, b: Consumer): boolean => a !== b && loadOf(stack, a).chains.has(b)
  // A library that is bundled is of no use without the binary that loads it.
  const starts = used.filter(([start]) => !used.some(([other]) => loads(other, start) && !loads(start, other)))
  const ends = own.flatMap((build) => looseEnds(stack, build))

  return (processor) => {
    const chains = starts.map(([start, build]): [Consumer, ApplicationCoverage] => {
      const coverage = startCoverage(stack, build, start, processor)
      // What compiles its kernels as it runs still needs a runtime that knows the GPU.
      const refusal = coverage.state === 'host-only' && gpuRefusal(stack, start, processor)
      return [start, refusal ? { ...coverage, ...refusal, state: 'unsupported' } : coverage]
    })
    // Nor does a copy of ROCm that has code make up for the author's own binaries that have none.
    const authors = chains.filter(
      ([{ name }, { state }]) => state !== 'host-only' && !isRocmName(name, stack.componentNames),
    )
    const coverages = (some: typeof chains): ApplicationCoverage[] => some.map(([, coverage]) => coverage)
    return joinedCoverage([...coverages(chains), ...ends], processor, coverages(authors[0] ? authors : chains))
  }
}
