import type { Export, Import } from '@/lib/facts'
import type { Demands } from '@/lib/facts/demands'
import { InputError } from '@/lib/errors'
import type { Budget } from '../limits'
import { type Elf, type Section, sectionBytes, sectionFields } from './elf'
import { type Fields, stringAt } from '../bytes/fields'

export const SHT_SYMTAB = 2
export const SHT_DYNSYM = 11
export const SHT_GNU_VERDEF = 0x6ffffffd
export const SHT_GNU_VERNEED = 0x6ffffffe
export const SHT_GNU_VERSYM = 0x6fffffff
const SHN_UNDEF = 0
const SHN_ABS = 0xfff1
const STB_LOCAL = 0
const VERSION_GLOBAL = 1
const VER_FLG_WEAK = 2
const VERSION_HIDDEN = 0x8000

const BINDINGS: Record<number, Export['binding']> = { 1: 'global', 2: 'weak', 10: 'unique' }
const TYPES: Record<number, Export['type']> = { 1: 'object', 2: 'function', 5: 'object', 6: 'tls', 10: 'function' }

export interface ElfSymbol {
  name: string
  binding: number
  type: number
  sectionIndex: number
  address: number
  size: number
}

interface Version {
  name: string
  /** The soname that is asked for this version. Null for a version that the file defines. */
  from: string | null
}

type Need = Demands['versions'][number]

type Strings = (offset: number) => string

/** In the table's order. */
export function readSymbolTable(elf: Elf, table: Section, budget: Budget): ElfSymbol[] {
  const count = Math.floor(table.size / (elf.wide ? 24 : 16))
  budget.spend('symbols', count)
  const text = linkedStrings(elf, table, budget)
  const fields = sectionFields(elf, table)
  return Array.from({ length: count }, () => {
    const name = text(fields.u32('name'))
    const narrow = elf.wide ? null : { address: fields.u32('value'), size: fields.u32('size') }
    const info = fields.u8('info')
    fields.u8('visibility')
    const sectionIndex = fields.u16('section index')
    const { address, size } = narrow ?? { address: fields.u64('value'), size: fields.u64('size') }
    return { name, binding: info >> 4, type: info & 0xf, sectionIndex, address, size }
  })
}

/** Null where the file has no section for its dynamic symbols. */
export function readDynamicSymbols(
  elf: Elf,
  budget: Budget,
): { exports: Export[]; imports: Import[]; versions: string[]; needs: Need[] } | null {
  const table = elf.sections.find(({ type }) => type === SHT_DYNSYM)
  if (!table) return null
  const needs = new Map(neededVersions(elf, budget))
  const versions = new Map<number, Version>([...definedVersions(elf, budget), ...needs])
  const nodes = new Set([...versions.values()].filter(({ from }) => from === null).map(({ name }) => name))
  const indexSection = elf.sections.find(({ type }) => type === SHT_GNU_VERSYM)
  const indexes = indexSection && sectionFields(elf, indexSection)

  const exports: Export[] = []
  const imports: Import[] = []
  for (const { name, binding, type, sectionIndex, size } of readSymbolTable(elf, table, budget)) {
    const index = indexes?.u16('version of a symbol') ?? VERSION_GLOBAL
    if (binding === STB_LOCAL || name === '' || (sectionIndex === SHN_ABS && nodes.has(name))) continue
    const number = index & ~VERSION_HIDDEN
    const version = number > VERSION_GLOBAL ? versions.get(number) : null
    if (version === undefined) throw new InputError(`corrupt: a symbol has version ${number}, which is not defined`)
    if (sectionIndex === SHN_UNDEF) {
      imports.push({
        name,
        version: version?.name ?? null,
        weak: BINDINGS[binding] === 'weak',
        from: version?.from ?? null,
      })
    } else {
      exports.push({
        name,
        version: version?.name ?? null,
        isDefault: version === null || (index & VERSION_HIDDEN) === 0,
        binding: BINDINGS[binding] ?? 'global',
        type: TYPES[type] ?? 'other',
        size,
        optional: false,
        demangled: false,
      })
    }
  }
  const defined = [...versions].filter(([index, { from }]) => index > VERSION_GLOBAL && from === null)
  const names = defined.sort(([a], [b]) => a - b).map(([, { name }]) => name)
  return { exports, imports, versions: names, needs: [...needs.values()] }
}

function linkedStrings(elf: Elf, section: Section, budget: Budget): Strings {
  const linked = elf.sections[section.link]
  if (!linked) throw new InputError(`corrupt: section ${section.name} has no string table`)
  const table = sectionBytes(elf, linked)
  return (offset) => {
    const text = stringAt(table, offset, 'the name of a symbol or version')
    budget.spend('nameBytes', text.length)
    return text
  }
}

/** The starts of the records in a version list, where each holds the distance to the next at `nextField`. */
function* chain(fields: Fields, first: number, nextField: number, budget: Budget): Generator<number> {
  for (let start = first, distance = -1; distance !== 0; start += distance) {
    budget.spend('symbols')
    yield start
    distance = fields.seek(start + nextField).u32('next record')
  }
}

// The layouts of both lists are in the LSB Core specification, "Symbol Versioning".
export function* definedVersions(elf: Elf, budget: Budget): Generator<[number, Version]> {
  const section = elf.sections.find(({ type, size }) => type === SHT_GNU_VERDEF && size > 0)
  if (!section) return
  const fields = sectionFields(elf, section)
  const text = linkedStrings(elf, section, budget)
  for (const start of chain(fields, 0, 16, budget)) {
    const index = fields.seek(start + 4).u16('version index')
    const names = start + fields.seek(start + 12).u32('name list')
    yield [index, { name: text(fields.seek(names).u32('version name')), from: null }]
  }
}

function* neededVersions(elf: Elf, budget: Budget): Generator<[number, Need]> {
  const section = elf.sections.find(({ type, size }) => type === SHT_GNU_VERNEED && size > 0)
  if (!section) return
  const fields = sectionFields(elf, section)
  const text = linkedStrings(elf, section, budget)
  for (const start of chain(fields, 0, 12, budget)) {
    const from = text(fields.seek(start + 4).u32('file name'))
    for (const version of chain(fields, start + fields.u32('version list'), 12, budget)) {
      const weak = (fields.seek(version + 4).u16('version flags') & VER_FLG_WEAK) !== 0
      const index = fields.u16('version index') & ~VERSION_HIDDEN
      yield [index, { from, name: text(fields.u32('version name')), weak }]
    }
  }
}
