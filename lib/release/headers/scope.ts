import { InputError } from '../../errors'
import type {
  CType,
  Declaration,
  EnumDeclaration,
  FunctionDeclaration,
  RecordDeclaration,
  Signature,
  SourceDeclaration,
  TypedefDeclaration,
  VariableDeclaration,
} from '../../facts/declarations'
import { baseName, isMangled, mangledBaseName, ownerArguments, withoutArguments } from '../../facts/cxx-names'
import { plain } from './spelling'

export type Tag = RecordDeclaration | EnumDeclaration
export type Linked = FunctionDeclaration | VariableDeclaration

/** A type with its typedefs and qualifiers taken off. */
export type Shape =
  | { is: 'void' | 'unknown' }
  | { is: 'integer' | 'float'; size: number; format?: string }
  | { is: 'pointer'; to: CType; volatile?: true }
  | { is: 'array'; of: CType; length: number | null }
  | { is: 'function'; signature: Signature }
  | { is: 'record'; tag: RecordDeclaration }
  | { is: 'enum'; tag: EnumDeclaration; size: number }

/** Facts may come from an export file, in which types can refer to each other in a circle. */
export const DEEPEST = 32

/** Hostile typedefs can double the work with each line. */
const MOST_LOOKS = 3_000_000

const TABLE = /^(?:vtable|VTT|typeinfo(?: name)?) for (.*)/

/** One side's declarations, by name. */
export class Scope {
  readonly typedefs = new Map<string, TypedefDeclaration>()
  readonly tags = new Map<string, Tag>()
  readonly macros = new Map<string, string>()
  /** The enumerators of every enum. */
  readonly enumerators = new Map<string, string>()
  /** Macros, constants and enumerators, by the names that programs know them by. */
  readonly integers = new Map<string, string>()
  readonly enumOf = new Map<string, EnumDeclaration>()
  readonly sources = new Map<string, SourceDeclaration>()
  readonly functions = new Map<string, FunctionDeclaration[]>()
  /** Whether the reader told what is public, inline or pure. Stored facts may be from one that did not. */
  readonly isDetailed: boolean
  private readonly variables = new Set<string>()
  /** Own complete records, by the last part of their name without template arguments. */
  private readonly classes = new Map<string, RecordDeclaration[]>()
  private readonly linked = new Map<string, Linked>()
  /** The first word of each own record's name. */
  private readonly outermost = new Set<string>()
  private looks = 0
  private readonly aliases = new Map<Tag, string>()

  constructor(
    readonly declarations: readonly Declaration[],
    areOfHeaders = true,
  ) {
    this.isDetailed = areOfHeaders && isDetailed(declarations)
    for (const declaration of declarations) {
      const { name } = declaration
      if (declaration.kind === 'typedef') this.typedefs.set(name, declaration)
      else if (declaration.kind === 'macro') this.macros.set(name, declaration.value)
      else if (declaration.kind === 'record' || declaration.kind === 'enum') this.tags.set(name, declaration)
      else if (declaration.kind === 'source') this.sources.set(name, declaration)
      else {
        if (declaration.kind === 'variable') this.variables.add(name)
        else append(this.functions, name, declaration)
        const symbol = declaration.symbol ?? name
        this.linked.set(symbol, declaration)
        // A C header without `extern "C"` was read as C++, and its library exports the plain name.
        if (isMangled(symbol) && !this.linked.has(name)) this.linked.set(name, declaration)
      }
      if (declaration.kind === 'record' && declaration.own && declaration.size !== null) {
        const parts = withoutArguments(name).split('::')
        this.outermost.add(parts[0] as string)
        append(this.classes, parts.at(-1), declaration)
      }
      if (declaration.kind !== 'enum') continue
      const prefix = declaration.scoped ? `${name}::` : scopeOfName(name)
      for (const { name, value } of declaration.enumerators) {
        this.enumerators.set(name, value)
        this.integers.set(prefix + name, value)
        this.enumOf.set(name, declaration)
      }
    }
    for (const [name, value] of this.macros) this.integers.set(name, value)
    for (const { name, type, own } of this.typedefs.values()) {
      const tag = typeof type === 'object' && 'tag' in type ? this.tags.get(type.tag) : undefined
      if (tag && own === tag.own && (!this.aliases.has(tag) || name === tag.name)) this.aliases.set(tag, name)
    }
  }

  declarationOf(symbol: string): Linked | undefined {
    return this.linked.get(symbol)
  }

  /** The class that a constructor, a destructor, a virtual table or type information belongs to. */
  classOf(symbol: string): RecordDeclaration | undefined {
    // Only a table, a constructor or a destructor stands for a class, and reading every mangled name is slow.
    if (!/^_Z(T[VTIS]|N.*[CD][0-3])/.test(symbol) || !this.mayOwn(symbol)) return undefined
    const name = baseName(symbol)
    const [, owner = ''] = TABLE.exec(name) ?? /^((?:.*::)?(\w+))::~?\2$/.exec(name) ?? []
    return this.classesNamed(owner).find(({ name }) => !name.includes('<'))
  }

  /** The instances that the headers have of the class template that a symbol is a member of. They stand for all others. */
  instancesFor(symbol: string): RecordDeclaration[] {
    if (!/^_ZN.*I/.test(symbol) || !this.mayOwn(symbol)) return []
    const all = this.classesNamed(scopeOfName(baseName(symbol)).slice(0, -2)).filter(({ name }) => name.includes('<'))
    return nearest(all, ownerArguments(symbol))
  }

  /** The instances that the headers have of the class templates that a symbol spells anywhere, as in a parameter. */
  instancesIn(symbol: string): RecordDeclaration[] {
    return [...symbol.matchAll(/\d+/g)].flatMap(({ 0: length, index }) => {
      const start = index + length.length
      const end = start + Number(length)
      const named = symbol[end] === 'I' ? this.classes.get(symbol.slice(start, end)) : undefined
      return nearest(named?.filter(({ name }) => name.endsWith('>')) ?? [], symbol)
    })
  }

  private mayOwn(symbol: string): boolean {
    return this.outermost.has(firstWord(mangledBaseName(symbol, 1).replace(TABLE, '$1')))
  }

  /** A symbol spells the inline namespaces that declarations leave out. */
  private classesNamed(owner: string): RecordDeclaration[] {
    const parts = owner.split('::')
    const all = this.classes.get(parts.at(-1) ?? '') ?? []
    const spellings = [owner, ...parts.slice(2).map((_, at) => parts.toSpliced(at + 1, 1).join('::'))]
    const named = (spelling: string): RecordDeclaration[] =>
      all.filter(({ name }) => withoutArguments(name) === spelling)
    return (
      spellings
        .filter((each) => each === owner || parts.some((part) => /^_*(v|abi)_?\d|^_*[a-z]+_v\d/i.test(part)))
        .map(named)
        .find(({ length }) => length > 0) ?? []
    )
  }

  declares(name: string): boolean {
    return [this.tags, this.typedefs, this.integers, this.sources, this.functions, this.variables].some((each) =>
      each.has(name),
    )
  }

  /** The record or enum that a program gets by a name, through a macro or a typedef. */
  resolved(written: string): Tag | undefined {
    const name = this.sources.get(written)?.text ?? written
    const shape = this.shape(this.typedefs.has(name) ? name : { tag: name })
    return 'tag' in shape ? shape.tag : undefined
  }

  /** As C++ can name a type, even one that is known by a field. */
  inSource(tag: Tag): string {
    const [outer = '', ...fields] = this.knownAs(tag).split('.')
    return fields.length > 0
      ? `std::remove_all_extents_t<decltype(std::declval<${outer}>().${fields.join('.')})>`
      : outer
  }

  knownAs(declaration: Tag | TypedefDeclaration): string {
    if (declaration.kind === 'typedef') return plain(declaration.name)
    const outermost = (name: string): string => this.aliases.get(this.tags.get(name) as Tag) ?? name
    return plain(this.aliases.get(declaration) ?? declaration.name.replace(/^[^.]+/, outermost))
  }

  /** The type, and then what each typedef and qualifier on it stands for. */
  layers(type: CType): CType[] {
    const layers = [type]
    for (const layer of layers) {
      const next =
        typeof layer === 'string' ? this.typedefs.get(layer)?.type : 'const' in layer ? layer.const : undefined
      if (next !== undefined && layers.length < DEEPEST) layers.push(next)
    }
    return layers
  }

  /** Whether it is a pointer to a function. */
  isSlot(type: CType): boolean {
    const shape = this.shape(type)
    return shape.is === 'pointer' && this.shape(shape.to).is === 'function'
  }

  isConst(type: CType): boolean {
    return this.layers(type).some((layer) => typeof layer === 'object' && 'const' in layer)
  }

  shape(type: CType): Shape {
    if (++this.looks > MOST_LOOKS) throw new InputError('its types are nested too intricately to compare')
    const bare = this.layers(type).at(-1) as CType
    if (typeof bare === 'string' || 'const' in bare) return { is: 'unknown' }
    // Older facts have a pointer to a method as a plain pointer.
    if ('pointer' in bare && (bare.pointer as { builtin?: string }).builtin === '(methodtype)') return { is: 'unknown' }
    if ('pointer' in bare) return { is: 'pointer', to: bare.pointer, volatile: bare.volatile }
    if ('reference' in bare) return { is: 'pointer', to: bare.reference }
    if ('array' in bare) return { is: 'array', of: bare.array, length: bare.length }
    if ('returns' in bare) return { is: 'function', signature: bare }
    if ('tag' in bare) {
      const tag = this.tags.get(bare.tag)
      if (!tag) return bare.tag.endsWith('>') ? { is: 'record', tag: unseenInstance(bare.tag) } : { is: 'unknown' }
      return tag.kind === 'enum' ? { is: 'enum', tag, size: tag.size } : { is: 'record', tag }
    }
    if (bare.builtin === 'void') return { is: 'void' }
    if (bare.size === null) return { is: 'unknown' }
    const is = /float|double|fp16|bf16|vector_size/i.test(bare.builtin) ? 'float' : 'integer'
    const format = formatOf(bare.builtin)
    return { is, size: bare.size, ...(format && { format }) }
  }
}

export type Sides = Record<'before' | 'after', Scope>

export function isDetailed(declarations: readonly Declaration[]): boolean {
  return declarations.some(({ line }) => line !== undefined)
}

/** `a::b::` for `a::b::c`. */
export function scopeOfName(name: string): string {
  return name.slice(0, name.lastIndexOf('::') + 2).replace(/^.$/, '')
}

function append<T>(lists: Map<string, T[]>, key = '', item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}

/** Samples are made for `float` and `double`. The latter speaks where mangled arguments end in a number of its size. */
function nearest(instances: RecordDeclaration[], mangled: string): RecordDeclaration[] {
  const other = /[IE_dlmxy][dlmxy]E/.test(mangled) ? /\bfloat\b/ : /\bdouble\b/
  const alike = instances.filter(({ name }) => !other.test(name))
  return alike.length > 0 ? alike : instances
}

/** One that stands only among the arguments of another. */
function unseenInstance(name: string): RecordDeclaration {
  return { kind: 'record', name, header: '', own: false, size: null, alignment: null, fields: [] }
}

/** What tells a type from others of its size and kind. Compilers spell these in several ways. */
function formatOf(builtin: string): string | undefined {
  const [, element] = /^(?:(?:un)?signed )?(.*) __attribute__/.exec(builtin) ?? []
  if (element) return `vector of ${element.replace('long long', 'long')}`
  if (/complex/i.test(builtin)) return /float|double/i.test(builtin) ? 'complex' : 'complex integer'
  return /bf16|float128|pointer to a \w+/i.exec(builtin)?.[0].toLowerCase()
}

function firstWord(name: string): string {
  return name.split('::', 1)[0] ?? ''
}
