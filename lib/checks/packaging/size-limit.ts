import { subjectOf, type StateCheck } from '../check'

const RELOCATION_REACH = 2 ** 31
const NEAR = 0.9

export const sizeLimit: StateCheck = {
  id: 'size-limit',
  title: 'Library nears 2 GiB',
  severity: 'warning',
  explanation:
    'The library is within 10% of 2 GiB, where 32-bit relocations overflow. One more target may make it fail to link.',
  remedy: 'Build with `--offload-compress`, use generic targets, or split the library by GPU family.',
  reference: 'https://github.com/ROCm/rocBLAS/issues/1448',
  inspect: (stack) =>
    stack.members.flatMap((member) => {
      const bytes = member.file.bytes ?? 0
      if (bytes < RELOCATION_REACH * NEAR) return []
      return {
        subject: subjectOf(member),
        message: `${member.name} is ${(bytes / 2 ** 30).toFixed(2)} GiB; relocations overflow at about 2 GiB.`,
      }
    }),
}
