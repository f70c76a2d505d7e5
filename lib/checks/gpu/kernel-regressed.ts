import { counted, listed } from '../../words'
import { changedKernels } from './changed-kernels'
import { subjectOf, type DriftCheck } from '../check'

export const kernelRegressed: DriftCheck = {
  id: 'kernel-regressed',
  title: 'Kernels began to spill',
  severity: 'warning',
  explanation:
    'Kernels that fitted in registers now spill them or use scratch memory, which often makes them much slower.',
  remedy:
    'Compare the compiler and its flags with those of the baseline, and benchmark these kernels on the listed targets.',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#code-object-metadata',
  compare: ({ pairs }) =>
    pairs.flatMap((pair) => {
      const kernels = changedKernels(
        pair,
        ['spills', 'scratch'],
        ({ before, after }) =>
          `spills ${before.spills} → ${after.spills}, scratch ${before.scratchBytes} → ${after.scratchBytes} bytes`,
      )
      if (!kernels) return []
      return {
        subject: subjectOf(pair.after),
        message: `${counted(kernels.symbols.length, 'kernel')} of ${pair.after.name} began to spill registers or use scratch memory on ${listed(kernels.targets)}.`,
        ...kernels,
      }
    }),
}
