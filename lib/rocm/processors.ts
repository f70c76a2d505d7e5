/**
 * Processors and generic targets by `EF_AMDGPU_MACH`, the low byte of a code object's `e_flags`, from LLVM's
 * BinaryFormat/ELF.h. It has withdrawn gfx940 and gfx941, which ROCm 6 shipped.
 */
const BY_NUMBER: Record<number, string> = {
  0x20: '600', 0x21: '601', 0x3a: '602',
  0x22: '700', 0x23: '701', 0x24: '702', 0x25: '703', 0x26: '704', 0x3b: '705',
  0x28: '801', 0x29: '802', 0x2a: '803', 0x3c: '805', 0x2b: '810',
  0x2c: '900', 0x2d: '902', 0x2e: '904', 0x2f: '906', 0x30: '908', 0x31: '909', 0x3f: '90a', 0x32: '90c',
  0x40: '940', 0x4b: '941', 0x4c: '942', 0x4f: '950',
  0x33: '1010', 0x34: '1011', 0x35: '1012', 0x42: '1013',
  0x36: '1030', 0x37: '1031', 0x38: '1032', 0x39: '1033', 0x3e: '1034', 0x3d: '1035', 0x45: '1036',
  0x41: '1100', 0x46: '1101', 0x47: '1102', 0x44: '1103',
  0x43: '1150', 0x4a: '1151', 0x55: '1152', 0x58: '1153', 0x57: '1154', 0x5d: '1170', 0x5e: '1171', 0x5c: '1172',
  0x48: '1200', 0x4e: '1201', 0x49: '1250', 0xeb: '1250-strict', 0x5a: '1251', 0x50: '1310',
  0x51: '9-generic', 0x5f: '9-4-generic', 0x52: '10-1-generic', 0x53: '10-3-generic', 0x54: '11-generic',
  0x62: '11-7-generic', 0x59: '12-generic', 0x5b: '12-5-generic', 0x63: '13-generic',
} // prettier-ignore

/** The processors that each generic target runs on, from LLVM's AMDGPUUsage, "AMDGPU Generic Processors". */
export const GENERIC_MEMBERS = new Map([
  ['gfx9-generic', ['gfx900', 'gfx902', 'gfx904', 'gfx906', 'gfx909', 'gfx90c']],
  ['gfx9-4-generic', ['gfx942', 'gfx950']],
  ['gfx10-1-generic', ['gfx1010', 'gfx1011', 'gfx1012', 'gfx1013']],
  ['gfx10-3-generic', ['gfx1030', 'gfx1031', 'gfx1032', 'gfx1033', 'gfx1034', 'gfx1035', 'gfx1036']],
  ['gfx11-generic', ['gfx1100', 'gfx1101', 'gfx1102', 'gfx1103', 'gfx1150', 'gfx1151', 'gfx1152', 'gfx1153', 'gfx1154']],
  ['gfx11-7-generic', ['gfx1170', 'gfx1171', 'gfx1172']],
  ['gfx12-generic', ['gfx1200', 'gfx1201']],
  ['gfx12-5-generic', ['gfx1250', 'gfx1251']],
  ['gfx13-generic', ['gfx1310']],
]) // prettier-ignore

const KNOWN = new Set(Object.values(BY_NUMBER).map((name) => `gfx${name}`))
const UNNAMED = 'unknown-0x'

export function processorOfNumber(number: number): string | null {
  return number in BY_NUMBER ? `gfx${BY_NUMBER[number]}` : null
}

/** What stands for the processor of code that has a number newer than the table, and states no name. */
export function unnamedProcessor(number: number): string {
  return `${UNNAMED}${number.toString(16)}`
}

export function isKnownProcessor(processor: string): boolean {
  return KNOWN.has(processor)
}

/**
 * Whether code for one processor could serve another for all that the tables show, since they lack one of the two.
 * A generic target is taken to stay within the generation that its name gives.
 */
export function couldServe(code: string, processor: string): boolean {
  const isGeneric = (name: string): boolean => name.endsWith('-generic')
  if (code.startsWith(UNNAMED)) return !KNOWN.has(processor)
  if (processor.startsWith(UNNAMED)) return !KNOWN.has(code) || isGeneric(code)
  if (isGeneric(processor)) return areKin(processor, code)
  // ROCr gives gfx1250-strict the generic target of gfx1250 (ROCm/rocm-systems#10978), and LLVM's table does not list it.
  const isPlaced = KNOWN.has(processor) && !processor.endsWith('-strict')
  return isGeneric(code) && !(isPlaced && KNOWN.has(code)) && areKin(code, processor)
}

/** `gfx11-7-generic` and `gfx1173` agree in the major version, and in the minor one where both have it. */
function areKin(generic: string, other: string): boolean {
  const [, major, minor] = /^gfx(\d+)(?:-(\d+))?-generic$/.exec(generic) ?? []
  const [, otherMajor, otherMinor] =
    /^gfx(\d+)(?:-(\d+))?-generic$/.exec(other) ?? /^gfx(\d+)([\da-f])[\da-f](?:-|$)/.exec(other) ?? []
  return major !== undefined && major === otherMajor && (!minor || !otherMinor || minor === otherMinor)
}
