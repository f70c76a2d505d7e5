// What glibc checks of a file before it looks up any symbol: `open_verify` and `_dl_map_object_from_fd` in elf/dl-load.c,
// elf/dl-version.c, elf/dl-reloc.c and sysdeps/x86/dl-prop.h.
import type { Binary } from '@/lib/facts'
import type { Demands, Flaw } from '@/lib/facts/demands'
import { Fields } from '../bytes/fields'
import { alignUp, hasMagic } from '../bytes/reader'
import { PT_INTERP, PT_LOAD, type Elf } from './elf'
import { DT_FLAGS_1, DT_SYMTAB, placeOf, type Dynamic } from './elf-dynamic'

const PT_NOTE = 4
const PT_TLS = 7
const DT_RELA = 7
const DT_RELASZ = 8
const DT_TEXTREL = 22
const DT_FLAGS = 30
const DT_RELR = 36
const DF_TEXTREL = 0x4
const DF_1_NOOPEN = 0x40
const ELFOSABI_GNU = 3
const ELFOSABI_ARM_AEABI = 64
const EM_MIPS = 8
const EM_ARM = 40
const EM_X86_64 = 62
const NT_GNU_PROPERTY_TYPE_0 = 5
const GNU_PROPERTY_X86_ISA_1_NEEDED = 0xc0008002
/** One more than the entries of glibc's `libc-abis`, on the architectures that have the most. */
const LIBC_ABI_MAX = 4
const SMALLEST_PAGE = 2 ** 12
const LARGEST_PAGE = 2 ** 16
const LONGEST_PATH = 4096
const RELA_BYTES = 24
const SYMBOL_BYTES = 24

/** By machine, the relocation that takes a variable's distance from the thread pointer. */
const TP_RELOCATIONS: Record<number, number> = { 21: 73, 62: 18, 183: 1030, 243: 11, 258: 11 }

/** The kernel maps a program, and does not look at these. */
function identityFlaws(elf: Elf): (Flaw | false)[] {
  const header = elf.file.peek(0, 24)
  const system = header[7]
  const isKnown = system === 0 || system === ELFOSABI_GNU || (elf.machine === EM_ARM && system === ELFOSABI_ARM_AEABI)
  const mostVersion = system === ELFOSABI_GNU ? LIBC_ABI_MAX - 1 : 0
  return [
    !isKnown && 'os-abi',
    // MIPS numbers its own features there.
    elf.abiVersion > mostVersion && elf.machine !== EM_MIPS && 'abi-version',
    (header[6] !== 1 || new Fields(header, 'the ELF header', elf).seek(20).u32('version') !== 1) && 'elf-version',
    header.subarray(9, 16).some(Boolean) && 'padding',
  ]
}

/** glibc reserves from the first segment's page to the last one's end, and sorts nothing. */
function spansNothing(loaded: Elf['segments']): boolean {
  const [first] = loaded
  const last = loaded.at(-1)
  return !!first && !!last && last.address + last.memorySize <= first.address - (first.address % SMALLEST_PAGE)
}

function lacksRelrVersion({ values, needed }: Dynamic, versions: Demands['versions']): boolean {
  const isChecked = values.has(DT_RELR) && versions.length > 0 && needed.some((name) => name.startsWith('libc.so.'))
  return isChecked && !versions.some(({ name }) => name === 'GLIBC_ABI_DT_RELR')
}

/** DF_STATIC_TLS would not tell whose variables are meant, and some linkers do not set it. */
function staticTlsOf(elf: Elf, { values }: Dynamic): Demands['staticTls'] {
  const block = elf.segments.find(({ type, memorySize }) => type === PT_TLS && memorySize > 0)
  const size = values.get(DT_RELASZ) ?? 0
  if (!block || !elf.wide || size === 0) return null
  const table = (tag: number, what: string): number => placeOf(elf, values.get(tag), what).offset
  const what = 'the table of relocations'
  const fields = new Fields(elf.file.read(table(DT_RELA, what), size, what), what, elf)
  const isDefined = (symbol: number): boolean =>
    elf.file.peek(table(DT_SYMTAB, 'the symbol table') + symbol * SYMBOL_BYTES + 6, 2).some(Boolean)
  for (let at = 0; at + RELA_BYTES <= size; at += RELA_BYTES) {
    const info = fields.seek(at + 8).u64('type')
    const symbol = Math.floor(info / 2 ** 32)
    if (info % 2 ** 32 === TP_RELOCATIONS[elf.machine] && (symbol === 0 || isDefined(symbol)))
      return { bytes: Math.min(block.memorySize, 2 ** 30), alignment: Math.min(block.alignment, 2 ** 30) }
  }
  return null
}

/** The loader passes over a damaged note. */
function statedCpuLevelOf({ machine, segments, file }: Elf): number {
  const notes = segments.find(({ type, alignment }) => machine === EM_X86_64 && type === PT_NOTE && alignment === 8)
  const bytes = notes ? file.peek(notes.offset, Math.min(notes.size, 1024)) : Buffer.alloc(0)
  if (!hasMagic(bytes, 'GNU\0', 12) || bytes.readUInt32LE(8) !== NT_GNU_PROPERTY_TYPE_0) return 1
  for (let at = 16; at + 12 <= bytes.length; at += 8 + alignUp(bytes.readUInt32LE(at + 4), 8))
    if (bytes.readUInt32LE(at) === GNU_PROPERTY_X86_ISA_1_NEEDED)
      return 32 - Math.clz32((bytes.readUInt32LE(at + 8) & 0xf) | 1)
  return 1
}

export function demandsOf(kind: Binary['kind'], elf: Elf, dynamic: Dynamic, versions: Demands['versions']): Demands {
  const isLibrary = kind === 'library'
  // The kernel maps nothing of the file for a segment that is all zeros.
  const loaded = elf.segments.filter(({ type, size }) => type === PT_LOAD && (isLibrary || size > 0))
  const shifts = loaded.reduce((bits, { address, offset }) => bits | (address - offset), LARGEST_PAGE)
  const interpreter = elf.segments.find(({ type }) => type === PT_INTERP && !isLibrary)
  const flaws: (Flaw | false)[] = [
    ...(isLibrary ? identityFlaws(elf) : []),
    elf.segmentTable.entrySize !== (elf.wide ? 56 : 32) && 'header-size',
    isLibrary && spansNothing(loaded) && 'segment-order',
    lacksRelrVersion(dynamic, versions) && 'relr',
  ]
  return {
    flaws: flaws.filter((flaw) => flaw !== false),
    pageBytes: shifts & -shifts,
    keepsAlignment: loaded.every(({ address, offset, alignment }) => (address - offset) % (alignment || 1) === 0),
    versions,
    interpreter: (interpreter && elf.file.peek(interpreter.offset, LONGEST_PATH).toString().split('\0')[0]) ?? null,
    forbidsDlopen: isLibrary && ((dynamic.values.get(DT_FLAGS_1) ?? 0) & DF_1_NOOPEN) !== 0,
    staticTls: isLibrary ? staticTlsOf(elf, dynamic) : null,
    hasTextRelocations: dynamic.values.has(DT_TEXTREL) || ((dynamic.values.get(DT_FLAGS) ?? 0) & DF_TEXTREL) !== 0,
    statedCpuLevel: statedCpuLevelOf(elf),
  }
}
