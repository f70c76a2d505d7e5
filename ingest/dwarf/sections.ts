import { mkdir, open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { Readable } from 'node:stream'
import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { compressionOf, decompress } from '../archives/decompress'
import { ET_DYN, readElf, sectionBytes, sectionNamed, SHT_NOBITS, type Elf } from '../binary/elf'
import { withFileReader } from '../bytes/reader'
import { checkLimit } from '../limits'
import type { DebugSections } from './entries'

const ET_REL = 1
const SHT_PROGBITS = 1
const SHF_COMPRESSED = 0x800
const HEADER_BYTES = 64
const LONGEST_LINK = 8192

export function hasDwarf(elf: Elf): boolean {
  return ['.debug_info', '.zdebug_info'].some((name) => sectionNamed(elf, name))
}

/** What `objcopy --only-keep-debug` leaves of a library. A program has an interpreter. */
export function isDetachedFromLibrary({ type, sections }: Elf): boolean {
  const named = (name: string): Elf['sections'][number] | undefined => sections.find((each) => each.name === name)
  return type === ET_DYN && named('.dynamic')?.type === SHT_NOBITS && !named('.interp')
}

/** dwz moves what several debug files have in common into a file that holds nothing else. */
export function isDwzFile({ type, sections }: Elf): boolean {
  const names = sections.map(({ name }) => name)
  return type === ET_REL && names.includes('.debug_str') && !names.includes('.symtab')
}

/** The build ID of the dwz file that this one needs. The section holds a path, a zero and the ID. */
export function dwzIdOf(elf: Elf): string | null {
  const link = sectionNamed(elf, '.gnu_debugaltlink')?.peek(0, LONGEST_LINK)
  return link ? link.toString('hex', link.indexOf(0) + 1) : null
}

/** All but code and data, which are most of a library, and hold its GPU code objects. */
function rangesToCopy({ sections, segmentTable, sectionTable }: Elf): { offset: number; size: number }[] {
  return [
    { offset: 0, size: HEADER_BYTES },
    { offset: segmentTable.offset, size: segmentTable.count * segmentTable.entrySize },
    { offset: sectionTable.offset, size: sections.length * sectionTable.entrySize },
    ...sections.filter(({ type, name }) =>
      type === SHT_PROGBITS ? /^\.(z?debug_|gnu_debugaltlink$|opd$)/.test(name) : type !== SHT_NOBITS,
    ),
  ]
}

export function bytesToCopy(elf: Elf): number {
  return sum(rangesToCopy(elf), ({ size }) => size)
}

/** Writes what abidw reads of a file, and leaves holes for the rest. */
export async function copyForAbidw(elf: Elf, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  const copy = await open(path, 'w')
  try {
    await copy.truncate(elf.file.size)
    for (const { offset, size } of rangesToCopy(elf)) {
      let position = offset
      for await (const chunk of elf.file.slice(offset, size, 'a section').chunks()) {
        await copy.writev([chunk], position)
        position += chunk.length
      }
    }
  } finally {
    await copy.close()
  }
}

async function unpacked(elf: Elf, name: string): Promise<Buffer> {
  const section = elf.sections.find((each) => [`.debug_${name}`, `.zdebug_${name}`].includes(each.name))
  if (!section) return Buffer.alloc(0)
  const bytes = sectionBytes(elf, section)
  const header = section.flags & SHF_COMPRESSED ? (elf.wide ? 24 : 12) : section.name.startsWith('.z') ? 12 : 0
  if (header === 0) return bytes
  const packed = bytes.subarray(header)
  const parts: Buffer[] = []
  let size = 0
  try {
    for await (const part of decompress(compressionOf(packed) ?? 'zlib', Readable.from(packed))) {
      checkLimit('tableBytes', (size += part.length))
      parts.push(part)
    }
  } catch (cause) {
    throw new InputError(`${section.name} cannot be unpacked`, { cause })
  }
  return Buffer.concat(parts)
}

export function readDebugSections(path: string): Promise<DebugSections> {
  return withFileReader(path, async (reader) => {
    const elf = readElf(reader)
    return {
      littleEndian: elf.littleEndian,
      info: await unpacked(elf, 'info'),
      abbrev: await unpacked(elf, 'abbrev'),
      str: await unpacked(elf, 'str'),
      line_str: await unpacked(elf, 'line_str'),
      str_offsets: await unpacked(elf, 'str_offsets'),
    }
  })
}
