import { processorOf } from '../targets'

export interface Override {
  /** The relative whose code the GPU would run. */
  processor: string
  /** Such as `HSA_OVERRIDE_GFX_VERSION=10.3.0`. */
  setting: string
}

/**
 * Each of `gpus` can run the code of each of `codes`, which are in order of preference. By the feature sets in LLVM's
 * AMDGPU.td, such code uses no instruction that the GPU lacks, avoids every hardware bug that the GPU has, and assumes
 * a register file of the same size. The runtime also sizes a queue's save area by the version that it is told.
 */
const RELATIVES: { gpus: string[]; codes: string[] }[] = [
  // gfx904 and gfx906 are no relatives of these: they give the opcodes of v_mad_mix to v_fma_mix.
  alike('gfx900', 'gfx902', 'gfx909', 'gfx90c'),
  // gfx1011 and gfx1012 add dot products to gfx1010, and gfx1013 adds ray tracing.
  alike('gfx1011', 'gfx1012'),
  { gpus: ['gfx1011', 'gfx1012', 'gfx1013'], codes: ['gfx1010'] },
  alike('gfx1030', 'gfx1031', 'gfx1032', 'gfx1033', 'gfx1034', 'gfx1035', 'gfx1036'),
  // gfx1100 and gfx1101 have half as many registers again as gfx1102 and gfx1103. The first of each pair has a bug in
  // setting up user SGPRs, which code for the second does not avoid.
  { gpus: ['gfx1101'], codes: ['gfx1100'] },
  { gpus: ['gfx1103'], codes: ['gfx1102'] },
  // gfx1151 has the larger register file. Code for gfx1153 does not allow for the others' faster point sampling.
  { gpus: ['gfx1150', 'gfx1152', 'gfx1153'], codes: ['gfx1150', 'gfx1152'] },
  alike('gfx1200', 'gfx1201'),
]

function alike(...processors: string[]): { gpus: string[]; codes: string[] } {
  return { gpus: processors, codes: processors }
}

/** 9.0.10 for gfx90a. Null for a target that names no single processor, such as a generic one. */
export function versionOf(target: string): string | null {
  const [, ...parts] = /^gfx(\d{1,2})([\da-f])([\da-f])$/.exec(processorOf(target)) ?? []
  return parts.map((part, index) => parseInt(part, index === 0 ? 10 : 16)).join('.') || null
}

/** gfx90a for 9.0.10. Null for a text that is no such version. */
export function processorOfVersion(version: string): string | null {
  const [, ...parts] = /^(\d{1,2})\.(\d{1,2})\.(\d{1,2})$/.exec(version.trim()) ?? []
  const [major = 0, minor = 0, stepping = 0] = parts.map(Number)
  return major > 0 && minor < 16 && stepping < 16 ? `gfx${major}${minor.toString(16)}${stepping.toString(16)}` : null
}

/** How to run a near relative's code on a GPU that has none of its own. Null if it has, or if no relative has. */
export function overrideFor(target: string, hasCode: (processor: string) => boolean): Override | null {
  const own = processorOf(target)
  if (hasCode(own)) return null
  const relatives = RELATIVES.flatMap(({ gpus, codes }) => (gpus.includes(own) ? codes : []))
  const processor = relatives.find((relative) => hasCode(relative))
  return processor ? { processor, setting: `HSA_OVERRIDE_GFX_VERSION=${versionOf(processor)}` } : null
}

export function overrideAdvice(target: string, { processor, setting }: Override): string {
  return `As a workaround that AMD does not support, set ${setting} to run the code for ${processor} on ${processorOf(target)}.`
}
