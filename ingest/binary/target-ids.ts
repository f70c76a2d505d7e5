import { parseTarget, SPIRV } from '@/lib/abi/targets'

/** `EF_AMDGPU_MACH`, the low byte of a code object's `e_flags`. */
const PROCESSORS: Record<number, string> = {
  0x20: '600', 0x21: '601', 0x3a: '602',
  0x22: '700', 0x23: '701', 0x24: '702', 0x25: '703', 0x26: '704', 0x3b: '705',
  0x28: '801', 0x29: '802', 0x2a: '803', 0x3c: '805', 0x2b: '810',
  0x2c: '900', 0x2d: '902', 0x2e: '904', 0x2f: '906', 0x30: '908', 0x31: '909', 0x3f: '90a', 0x32: '90c',
  0x40: '940', 0x4b: '941', 0x4c: '942', 0x4f: '950',
  0x33: '1010', 0x34: '1011', 0x35: '1012', 0x42: '1013',
  0x36: '1030', 0x37: '1031', 0x38: '1032', 0x39: '1033', 0x3e: '1034', 0x3d: '1035', 0x45: '1036',
  0x41: '1100', 0x46: '1101', 0x47: '1102', 0x44: '1103', 0x43: '1150', 0x4a: '1151', 0x55: '1152', 0x58: '1153',
  0x48: '1200', 0x4e: '1201', 0x49: '1250', 0x5a: '1251',
  0x51: '9-generic', 0x5f: '9-4-generic', 0x52: '10-1-generic', 0x53: '10-3-generic', 0x54: '11-generic', 0x59: '12-generic',
} // prettier-ignore

const HAS_XNACK = /^(801|810|9..|101.)$/
const HAS_SRAMECC = /^(906|908|90a|94.|950)$/

/** Null for a processor number that is not in the table. The bits are in LLVM's AMDGPUUsage, "ELF Header". */
export function targetOfFlags(flags: number, codeObjectVersion: number): string | null {
  const processor = PROCESSORS[flags & 0xff]
  if (!processor) return null
  if (codeObjectVersion >= 4) {
    return `gfx${processor}${feature('sramecc', (flags >> 10) & 3)}${feature('xnack', (flags >> 8) & 3)}`
  }
  // Before version 4 a feature is one bit, with no way to say "any".
  const sramecc = HAS_SRAMECC.test(processor) ? 2 + ((flags >> 9) & 1) : 0
  const xnack = HAS_XNACK.test(processor) ? 2 + ((flags >> 8) & 1) : 0
  return `gfx${processor}${feature('sramecc', sramecc)}${feature('xnack', xnack)}`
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
