// Whether x86-64 code needs more than the baseline. A flag such as -march=native marks code throughout, so a sample
// finds it, and only a file whose sample shows something is read further.
import type { CpuUse } from '@/lib/facts/demands'
import type { Reader } from '../bytes/reader'
import { sectionNamed, type Elf } from './elf'
import { Instructions, LONGEST_INSTRUCTION, type Sort } from './x86'

const WINDOW_BYTES = 4096
const SAMPLE_WINDOWS = 64
const MOST_WINDOWS = 2048
/** Decoding that starts inside an instruction falls into step within this distance. */
const LEAD_BYTES = 128
const CHUNK_BYTES = 2 ** 20
const CPUID = Buffer.from([0x0f, 0xa2])

/** Imports by which code asks another library what the CPU can do. */
const ASKS_CPU =
  /cpu_?(id|info|model|feature|flag|cap|support|has|detect|indicator|acce?l)|(has|have|supports?)_?(avx|simd)|_rtld_global_ro|ia32cap|hwcap|SupportedTargets|GetChosenTarget/i

/** An export that is named for its instructions leaves the choice to its caller. */
const FOR_ONE_CPU = /(^|_)avx(2|512\w*)?(_|$)/i

/** A file with this many stretches of AVX, and next to none of the SSE that a compiler would use without it, has no other path. */
const PERVASIVE = { windows: 32, sseShare: 0.05 }

/** Where the first instruction of each sort lies. */
type Window = Partial<Record<Sort, number>>

/** Empty where the stretch holds data, as hand-written code can. */
function windowAt(text: Reader, start: number): Window {
  const lead = Math.min(start, LEAD_BYTES)
  const code = text.peek(start - lead, lead + WINDOW_BYTES + LONGEST_INSTRUCTION)
  const instructions = new Instructions(code)
  const found: Window = {}
  while (instructions.position < lead) instructions.next()
  for (const end = Math.min(code.length, lead + WINDOW_BYTES); instructions.position < end;) {
    const at = instructions.position
    const sort = instructions.next()
    if (sort === 'invalid') return {}
    if (sort !== 'plain') found[sort] ??= start - lead + at
  }
  return found
}

function sample(text: Reader, most: number): Window[] {
  const all = Math.ceil(text.size / WINDOW_BYTES)
  const length = Math.min(all, most)
  return Array.from({ length }, (_, index) => windowAt(text, Math.floor((index * all) / length) * WINDOW_BYTES))
}

function hasAvx(window: Window): boolean {
  return 'avx' in window || 'avx-512' in window
}

/** The same two bytes are common inside other instructions. */
function hasCpuid(text: Reader): boolean {
  for (let start = 0; start < text.size; start += CHUNK_BYTES) {
    const chunk = text.peek(start, CHUNK_BYTES + LEAD_BYTES)
    const instructions = new Instructions(chunk)
    for (let at = chunk.indexOf(CPUID); at >= 0; at = chunk.indexOf(CPUID, at + 1)) {
      instructions.position = Math.max(instructions.position, at - LEAD_BYTES)
      while (instructions.position <= at) if (instructions.next() === 'cpuid') return true
    }
  }
  return false
}

type Symbols = Record<'imports' | 'exports', { name: string }[]> | null

export function asksCpu(elf: Elf, symbols: Symbols): boolean {
  const text = sectionNamed(elf, '.text')
  return Boolean(symbols?.imports.some(({ name }) => ASKS_CPU.test(name)) || (text && hasCpuid(text)))
}

/** Null where it keeps to the baseline, or chooses its code by the CPU. */
export function cpuUseOf(elf: Elf, symbols: Symbols): CpuUse | null {
  const text = sectionNamed(elf, '.text')
  const first = text ? sample(text, SAMPLE_WINDOWS) : []
  if (!text || !first.some(hasAvx)) return null
  const use = (extension: CpuUse['extension'], at: number | undefined): CpuUse | null =>
    at === undefined
      ? null
      : { extension, offset: (elf.sections.find(({ name }) => name === '.text')?.offset ?? 0) + at }
  const firstOf = (windows: Window[], sort: Sort): number | undefined => windows.find((each) => sort in each)?.[sort]

  if (symbols?.exports.some(({ name }) => FOR_ONE_CPU.test(name)) || asksCpu(elf, symbols)) {
    const avx = first.filter(hasAvx).length
    const sse = first.filter((window) => 'sse' in window).length
    return avx >= PERVASIVE.windows && sse <= avx * PERVASIVE.sseShare ? use('AVX', firstOf(first, 'avx')) : null
  }
  const windows = first.some((window) => 'avx-512' in window) ? first : [...first, ...sample(text, MOST_WINDOWS)]
  return use('AVX-512', firstOf(windows, 'avx-512')) ?? use('AVX', firstOf(windows, 'avx'))
}
