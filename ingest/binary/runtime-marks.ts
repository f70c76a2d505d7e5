// What the bytes of a ROCm runtime show of how it treats GPUs and their code.
import type { RuntimeFacts, RuntimeMark } from '@/lib/facts'
import { sortedTargets } from '@/lib/rocm/targets'
import { sectionNamed, type Elf } from './elf'

const CHUNK_BYTES = 2 ** 20
/** The parts of a mark lie in one function, and so within this distance. */
const NEAR_BYTES = 4096
const MOST_TARGETS = 500
const TARGET = /(gfx(?:\d+(?:-\d+)?-generic|\d[0-9a-f]{2,3}(?:-strict)?))[\0:]/g

const LOADER = /^lib(amdhip64|amd_comgr)\b/
const ROCR = /^lib(hsa-runtime64|hsakmt)\b/
const ROCBLAS = /^librocblas\b/

interface Sign {
  mark: RuntimeMark
  library: RegExp
  section: '.text' | '.rodata'
  parts: [Buffer | string, ...string[]]
}

/** Those of a fallback are constants as GCC and Clang lay them out for x86-64, so a build can have it and show none. */
const SIGNS: Sign[] = [
  // The steppings of the gfx90x processors that take each other's code, and of those whose code they take.
  { mark: 'fallback', library: LOADER, section: '.text', parts: ['0269', '029c'] },
  {
    mark: 'fallback',
    library: ROCR,
    section: '.rodata',
    parts: [Buffer.from([0, 2, 6, 9, 12].flatMap((stepping) => [stepping, 0, 0, 0]))],
  },
  { mark: 'fallback', library: ROCBLAS, section: '.text', parts: ['gfx1030\0', 'gfx1010\0'] },
  { mark: 'single-isa', library: LOADER, section: '.rodata', parts: ['can only support a single ISA'] },
  { mark: 'override-per-node', library: ROCR, section: '.rodata', parts: ['HSA_OVERRIDE_GFX_VERSION_%d'] },
  { mark: 'refuses-old-doorbells', library: ROCR, section: '.rodata', parts: ['deprecated doorbell type'] },
]

function* chunksOf(elf: Elf, name: Sign['section']): Generator<Buffer> {
  const section = sectionNamed(elf, name)
  for (let start = 0; section && start < section.size; start += CHUNK_BYTES)
    yield section.peek(start, CHUNK_BYTES + 2 * NEAR_BYTES)
}

function shows(elf: Elf, { section, parts: [first, ...others] }: Sign): boolean {
  for (const chunk of chunksOf(elf, section))
    for (let at = chunk.indexOf(first); at >= 0; at = chunk.indexOf(first, at + 1)) {
      const near = chunk.subarray(Math.max(0, at - NEAR_BYTES), at + NEAR_BYTES)
      if (others.every((part) => near.includes(part))) return true
    }
  return false
}

function namedTargets(elf: Elf): string[] {
  const targets = new Set<string>()
  for (const chunk of chunksOf(elf, '.rodata'))
    for (const [, target = ''] of chunk.toString('latin1').matchAll(TARGET))
      if (targets.size < MOST_TARGETS) targets.add(target)
  return sortedTargets(targets)
}

/** Nothing for any other library, nor for one whose strings no section header leads to. */
export function runtimeFactsOf(name: string, elf: Elf): { runtime?: RuntimeFacts } {
  const signs = SIGNS.filter(({ library }) => library.test(name))
  if (signs.length === 0 || !sectionNamed(elf, '.rodata')) return {}
  const marks = signs.filter((sign) => shows(elf, sign)).map(({ mark }) => mark)
  return { runtime: { targets: ROCBLAS.test(name) ? [] : namedTargets(elf), marks } }
}
