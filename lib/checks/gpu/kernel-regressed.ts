import { counted, listed } from '../../words'
import { changedKernels } from './changed-kernels'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'
import { seen } from '../seen'

export const kernelRegressed: DriftCheck<{ spilling: Named }> = {
  id: 'kernel-regressed',
  title: 'Kernels began to spill',
  severity: 'warning',
  explanation:
    'Kernels that fitted in registers now spill them or use scratch memory, which often makes them much slower.',
  kinds: {
    spilling: {
      message: ({ name, symbols, targets }) =>
        `${counted(symbols.length, 'kernel')} of ${name} began to spill registers or use scratch memory on ${listed(targets)}.`,
      remedy: ({ targets = ['a listed target'] }) =>
        `Benchmark these kernels against the baseline on ${targets[0]}. If they are slower, compare the compilers and their flags.`,
    },
  },
  aspect: 'kernels',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#code-object-metadata',
  compare: ({ pairs }) =>
    pairs.flatMap((pair) => {
      const kernels = changedKernels(
        pair,
        ['spills', 'scratch'],
        ({ before, after }) =>
          `spills ${before.spills} → ${after.spills}, scratch ${before.scratchBytes} → ${after.scratchBytes} bytes`,
        (name, changes) => [
          seen(name, 'pressure', `spills <=${Math.max(...changes.map(({ after }) => after.spills ?? 0))}`),
          seen(name, 'pressure', `scratch <=${Math.max(...changes.map(({ after }) => after.scratchBytes ?? 0))}`),
        ],
      )
      if (!kernels) return []
      return {
        subject: subjectOf(pair.after),
        kind: 'spilling',
        fields: { name: pair.after.name },
        ...kernels,
      }
    }),
}
