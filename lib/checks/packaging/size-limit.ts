import { membersIn } from '../../release/stack'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

const RELOCATION_REACH = 2 ** 31
const NEAR = 0.9

export const sizeLimit: StateCheck<{ 'near-limit': Named & { bytes: number } }> = {
  id: 'size-limit',
  title: 'Library nears 2 GiB',
  severity: 'warning',
  explanation:
    'The library is within 10% of 2 GiB, where 32-bit relocations overflow. One more target may make it fail to link.',
  kinds: {
    'near-limit': {
      message: ({ name, bytes }) =>
        `${name} is ${(bytes / 2 ** 30).toFixed(2)} GiB; relocations overflow at about 2 GiB.`,
      remedy: ({ name = 'the library' }) =>
        `Shrink the GPU code of ${name}, with \`--offload-compress\` or generic targets.`,
    },
  },
  reference: 'https://github.com/ROCm/rocBLAS/issues/1448',
  inspect: (stack, build) =>
    membersIn(stack, build).flatMap((member) => {
      const bytes = member.file.bytes ?? 0
      if (bytes < RELOCATION_REACH * NEAR) return []
      return {
        subject: subjectOf(member),
        kind: 'near-limit',
        fields: { name: member.name, bytes },
      }
    }),
}
