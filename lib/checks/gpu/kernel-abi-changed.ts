import { counted, listed } from '../../words'
import { changedKernels } from './changed-kernels'
import { subjectOf, type DriftCheck } from '../check'

export const kernelAbiChanged: DriftCheck = {
  id: 'kernel-abi-changed',
  title: 'Kernel arguments changed',
  severity: 'warning',
  explanation:
    'A kernel kept its name while the offsets, sizes or kinds of its explicit arguments changed. Code outside the library that launches it, or a cache of it, now passes the wrong bytes.',
  remedy:
    'Nothing is needed if only the library launches these kernels. Otherwise rebuild their other users, and ship the library and its side files together.',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#code-object-metadata',
  compare: ({ pairs }) =>
    pairs.flatMap((pair) => {
      const kernels =
        pair.sameSoname &&
        changedKernels(pair, ['layout'], ({ before, after }) => `[${before.layout}] became [${after.layout}]`)
      if (!kernels) return []
      return {
        subject: subjectOf(pair.after),
        message: `The argument layout of ${counted(kernels.symbols.length, 'kernel')} of ${pair.after.name} changed on ${listed(kernels.targets)}.`,
        ...kernels,
      }
    }),
}
