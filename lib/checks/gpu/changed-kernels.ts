import { groupBy } from '../../collections'
import type { ChangedKernel, KernelAspect } from '../../drift/kernels/kernel-drift'
import type { Pair } from '../../drift/pair'

const EXAMPLES = 20

export interface ChangedKernels {
  targets: string[]
  symbols: string[]
  seen: string[]
  details: string[]
}

/** The kernels of a library that changed in one of some aspects, with a line of evidence for the first few. */
export function changedKernels(
  pair: Pair,
  aspects: KernelAspect[],
  describe: (kernel: ChangedKernel) => string,
  see: (name: string, onEachProcessor: ChangedKernel[]) => string[],
): ChangedKernels | null {
  const changes = pair
    .kernels()
    .flatMap(({ processor, changed }) =>
      changed
        .filter((kernel) => kernel.aspects.some((aspect) => aspects.includes(aspect)))
        .map((kernel) => ({ processor, kernel })),
    )
  if (changes.length === 0) return null
  const byKernel = groupBy(changes, ({ kernel }) => kernel.after.name)
  return {
    targets: [...groupBy(changes, ({ processor }) => processor).keys()],
    symbols: [...byKernel.keys()].sort(),
    seen: [...byKernel].flatMap(([name, same]) =>
      see(
        name,
        same.map(({ kernel }) => kernel),
      ),
    ),
    details: [...byKernel]
      .slice(0, EXAMPLES)
      .map(([name, [first]]) => `${name} on ${first.processor}: ${describe(first.kernel)}`),
  }
}
