import { argumentChanges } from '../../drift/kernels/arguments'
import { counted, listed } from '../../words'
import { changedKernels } from './changed-kernels'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'
import { digestOf, seen } from '../seen'

export const kernelAbiChanged: DriftCheck<{ changed: Named }> = {
  id: 'kernel-abi-changed',
  title: 'Kernel arguments changed',
  severity: 'warning',
  explanation:
    'A kernel kept its name while the offsets, sizes or kinds of its explicit arguments changed. Code outside the library that launches it, or a cache of it, now passes the wrong bytes.',
  kinds: {
    changed: {
      message: ({ name, symbols, targets }) =>
        `The argument layout of ${counted(symbols.length, 'kernel')} of ${name} changed on ${listed(targets)}.`,
      remedy: ({ name = 'the library' }) => `Rebuild any code outside ${name} that launches these kernels.`,
    },
  },
  aspect: 'kernels',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#code-object-metadata',
  compare: ({ pairs }) =>
    pairs.flatMap((pair) => {
      const kernels =
        pair.sameSoname &&
        changedKernels(
          pair,
          ['layout'],
          ({ before, after }) => argumentChanges(before.layout ?? '', after.layout ?? ''),
          (name, changes) =>
            changes.map(({ before, after }) => seen(name, 'arguments', digestOf([before.layout, after.layout]))),
        )
      if (!kernels) return []
      return {
        subject: subjectOf(pair.after),
        kind: 'changed',
        fields: { name: pair.after.name },
        ...kernels,
      }
    }),
}
