import { processorOfNumber, unnamedProcessor } from '@/lib/rocm/processors'
import { parseTarget, SPIRV } from '@/lib/rocm/targets'

const FIRST_AMDGCN = 0x20
const HAS_XNACK = /^gfx(801|810|9..|101.)$/
const HAS_SRAMECC = /^gfx(906|908|90a|94.|950)$/

/** Null for a processor number that is not in the table. The bits are in LLVM's AMDGPUUsage, "ELF Header". */
export function targetOfFlags(flags: number, codeObjectVersion: number): string | null {
  const processor = processorOfNumber(flags & 0xff)
  if (!processor) return null
  if (codeObjectVersion >= 4) {
    return `${processor}${feature('sramecc', (flags >> 10) & 3)}${feature('xnack', (flags >> 8) & 3)}`
  }
  // Before version 4 a feature is one bit, with no way to say "any".
  const sramecc = HAS_SRAMECC.test(processor) ? 2 + ((flags >> 9) & 1) : 0
  const xnack = HAS_XNACK.test(processor) ? 2 + ((flags >> 8) & 1) : 0
  return `${processor}${feature('sramecc', sramecc)}${feature('xnack', xnack)}`
}

/** For code that only a number newer than the table describes. Lower numbers mean no processor, or one without HSA. */
export function unnamedTarget(flags: number): string | null {
  return (flags & 0xff) >= FIRST_AMDGCN ? unnamedProcessor(flags & 0xff) : null
}

/** The states are unsupported, any, off and on. */
function feature(name: string, state: number): string {
  return state < 2 ? '' : `:${name}${state === 2 ? '-' : '+'}`
}

/**
 * The target at the end of a bundle entry's ID or of `amdhsa.target`, such as
 * `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. Null for the host's entry and other vendors'.
 */
export function targetOfId(id: string): string | null {
  if (id.includes(SPIRV)) return SPIRV
  const [target] = /(?<=^|-)gfx[\w:+-]{1,64}$/.exec(id) ?? []
  return target ? (parseTarget(target) ?? target) : null
}
