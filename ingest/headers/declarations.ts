import { compareText, groupBy, sortedDistinct } from '@/lib/collections'
import { lastPart } from '@/lib/facts/cxx-names'
import type { Declaration, RecordDeclaration, SourceDeclaration } from '@/lib/facts/declarations'
import { contentHash } from '@/lib/facts/fact-set'
import { includeName } from '@/lib/facts/header-paths'
import { ARRAY, namedInComments, POINTER, thrownIn } from './comments'
import { castsInCode, castsParameter, steppedInCode } from './casts'
import { ClassTemplates } from './class-templates'
import { markConstants } from './constants'
import { Conversion } from './convert'
import { isOpaque, keyOf } from './surroundings'
import { arityOf } from './heads'
import { InlineCode } from './inline-code'
import { tokensOf } from './tokens'
import type { Parser } from './parser'
import { Probes } from './probes'
import { addRemarks } from './remarks'
import type { HeaderText } from './sources'
import { sourceNames } from './source-names'
import { Spellings } from './spellings'
import { statementsIn } from './statements'
import type { Unit } from './unit'
import { readNodes } from './xml'

type Probing = (probes: string[]) => Promise<{ xml: string; refused: Set<number> } | null>

/** A name, a string or a number with a point. */
const SIMPLE = /^(\w{1,200}|"[^"]{0,200}"|\(?-?\d*\.[\w+-]{0,40}\)?)$/
/** A type that more things name is of general use, and these few show that it is public. */
const MOST_NAMERS = 6

/** An instance that is laid out may show further ones, and each round is a run of the compiler. */
const MOST_ROUNDS = 3

const LENGTH = /(size|len|length|bytes)(_?max)?$/i

const hasPrivateFields = (each: Declaration): boolean =>
  each.kind === 'record' && each.own && each.fields.some((field) => field.private)

/** Gathers the declarations of a package from each unit that its headers were parsed in. */
export class Declarations {
  readonly leftToLibrary = new Set<string>()
  private readonly found = new Map<string, Declaration>()
  private readonly codes: InlineCode[] = []
  private readonly settled = new Set<string>()
  private readonly stepped = new Set<string>()
  /** The code that casts a class, by the class's name or, for a macro, by its header. */
  private readonly casts: [subject: string, code: string][] = []

  async add(unit: Unit, parser: Parser, probing: Probing): Promise<void> {
    const statements = statementsIn(unit.code)
    const code = new InlineCode(statements)
    const probes = new Probes(this.settled)
    const templates = new ClassTemplates(statements, code.undefinedRoutines())
    const around = { unit, parser, code, templates, spellings: new Spellings(statements), probes, earlier: this.found }
    let declarations = new Conversion(readNodes(unit.xml), around).declarations()
    for (let round = 0; round < MOST_ROUNDS && probes.isOpen; round++) {
      const probed = await probing(probes.source())
      if (!probed) break
      const nodes = readNodes(probed.xml)
      probes.answer(nodes, probed.refused)
      declarations = new Conversion(nodes, around).declarations()
    }
    const integers = new Set(declarations.flatMap(({ kind, name }) => (kind === 'macro' ? name : [])))
    const macros = [...unit.macros].flatMap(([name, { path, line, text, parameters }]) => {
      const value = SIMPLE.test(text) ? { text } : text !== '' && { code: contentHash(text).slice(0, 5) }
      const overloads = parameters && { overloads: [arityOf(parameters.map((each) => tokensOf(each)))] }
      return integers.has(name) ? [] : { name, form: 'macro' as const, path, line, ...value, ...overloads }
    })
    const sources = [...code.sources(), ...sourceNames(statements, templates), ...macros].map(
      ({ path, ...source }): SourceDeclaration => ({
        kind: 'source',
        header: parser.originOf(path).header,
        own: true,
        ...source,
      }),
    )
    for (const declaration of [...declarations, ...sources]) this.merge(declaration)
    for (const name of code.leftToLibrary()) this.leftToLibrary.add(name)
    this.codes.push(code)
    for (const name of steppedInCode(statements)) this.stepped.add(name)
    if (!declarations.some(hasPrivateFields)) return
    this.casts.push(...castsInCode(statements))
    for (const [name, { path, text, parameters }] of unit.macros)
      if (parameters && castsParameter(tokensOf(text), parameters))
        this.casts.push([parser.originOf(path).header, name])
  }

  private merge(declaration: Declaration): void {
    const key = keyOf(declaration)
    const earlier = this.found.get(key)
    if (!earlier || (isOpaque(earlier) && !isOpaque(declaration))) this.found.set(key, declaration)
    else if (earlier.kind === 'record' && declaration.kind === 'record' && declaration.trivial !== undefined)
      earlier.trivial ??= declaration.trivial
    else if (earlier.kind === 'source' && declaration.kind === 'source' && earlier.overloads) {
      const known = new Set(earlier.overloads.map((each) => JSON.stringify(each)))
      earlier.overloads.push(...(declaration.overloads ?? []).filter((each) => !known.has(JSON.stringify(each))))
    }
  }

  sorted(headers: HeaderText[]): Declaration[] {
    const all = [...this.found].sort(([a], [b]) => compareText(a, b)).map(([, declaration]) => declaration)
    const records = new Map<string, RecordDeclaration>()
    const subjects = new Set<string>()
    const functions = new Set<string>()
    for (const each of all.filter(({ own }) => own)) {
      const tag = each.kind === 'typedef' && typeof each.type === 'object' && 'tag' in each.type ? each.type.tag : null
      const record = tag === null ? each : this.found.get(keyOf({ name: tag, kind: 'record' }))
      if (record?.kind === 'record' && record.own && !isOpaque(record)) records.set(lastPart(each.name), record)
      else if (each.kind === 'enum') for (const { name } of each.enumerators) subjects.add(name)
      else subjects.add(lastPart(each.name))
      if (each.kind === 'function') functions.add(lastPart(each.name))
    }
    const names = new Set(records.keys())
    const lengths = new Map(
      all.flatMap((each) => (each.kind === 'macro' && each.own && LENGTH.test(each.name) ? [[each.name, each]] : [])),
    )
    const sought = new Set([...names, ...lengths.keys()])
    const commented = headers.flatMap(({ text }) => [...namedInComments(text, sought)])
    for (const [word, subject] of commented) {
      const length = functions.has(subject) && lengths.get(word)
      if (length) length.namedBy = sortedDistinct([...(length.namedBy ?? []), subject]).slice(0, MOST_NAMERS)
    }
    const byHeader = groupBy(
      all.filter(({ own }) => own),
      ({ header }) => header,
    )
    for (const { path, text } of headers) addRemarks(text, byHeader.get(includeName(path)) ?? [])
    const indexed = new Set([
      ...commented.flatMap(([word, subject]) => (word === ARRAY ? subject : [])),
      ...this.codes.flatMap((code) => [...code.indexedCalls]),
    ])
    for (const each of all) if (each.kind === 'function' && indexed.has(lastPart(each.name))) each.indexed = true
    const pairs = [
      ...commented,
      ...this.codes.flatMap((code) => [...code.handovers((name) => functions.has(name))]),
    ].filter(([name, subject]) => names.has(name) && subjects.has(subject))
    for (const [record, same] of groupBy(pairs, ([name]) => records.get(name) as RecordDeclaration))
      record.namedBy = sortedDistinct(same.map(([, subject]) => subject)).slice(0, MOST_NAMERS)
    for (const [word, subject] of commented) {
      const record = word.endsWith(POINTER) ? records.get(word.slice(0, -1)) : undefined
      if (record?.namedBy?.includes(subject)) record.pointedBy = sortedDistinct([...(record.pointedBy ?? []), subject])
    }
    this.markUnseenUses(records, headers)
    markConstants(all, this.codes)
    return all
  }

  /** The ways of a class to a program that no signature shows. */
  private markUnseenUses(records: Map<string, RecordDeclaration>, headers: HeaderText[]): void {
    const thrown = new Set(headers.flatMap(({ text }) => thrownIn(text)))
    const casts = groupBy(this.casts, ([subject]) => subject)
    for (const [name, record] of records) {
      if (thrown.has(name)) record.thrown = true
      if (this.stepped.has(name)) record.stepped = true
      const found = hasPrivateFields(record) ? [name, record.header].flatMap((each) => casts.get(each) ?? []) : []
      if (found.length > 0) record.castBy = sortedDistinct(found.map(([, code]) => code)).slice(0, MOST_NAMERS)
    }
  }
}
