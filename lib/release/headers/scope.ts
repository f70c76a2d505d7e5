import { InputError } from '../../errors'
import type {
  CType,
  Declaration,
  EnumDeclaration,
  FunctionDeclaration,
  RecordDeclaration,
  Signature,
  TypedefDeclaration,
  VariableDeclaration,
} from '../../facts/declarations'
import { baseName, isMangled, mangledBaseName } from '../../facts/cxx-names'

export type Tag = RecordDeclaration | EnumDeclaration
export type Linked = FunctionDeclaration | VariableDeclaration

/** A type with its typedefs and qualifiers taken off. */
export type Shape =
  | { is: 'void' | 'unknown' }
  | { is: 'integer' | 'float'; size: number }
  | { is: 'pointer'; to: CType }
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
  private readonly linked = new Map<string, Linked>()
  /** The first word of each own record's name. */
  private readonly outermost = new Set<string>()
  private looks = 0
  private readonly aliases = new Map<Tag, string>()

  constructor(declarations: readonly Declaration[]) {
    for (const declaration of declarations) {
      const { name } = declaration
      if (declaration.kind === 'typedef') this.typedefs.set(name, declaration)
      else if (declaration.kind === 'macro') this.macros.set(name, declaration.value)
      else if (declaration.kind === 'record' || declaration.kind === 'enum') this.tags.set(name, declaration)
      else {
        const symbol = declaration.symbol ?? name
        this.linked.set(symbol, declaration)
        // A C header without `extern "C"` was read as C++, and its library exports the plain name.
        if (isMangled(symbol) && !this.linked.has(name)) this.linked.set(name, declaration)
      }
      if (declaration.kind === 'record' && declaration.own) this.outermost.add(firstWord(name))
      if (declaration.kind === 'enum')
        for (const { name, value } of declaration.enumerators) this.enumerators.set(name, value)
    }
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
    if (!/^_Z(T[VTIS]|N.*[CD][0-3])/.test(symbol)) return undefined
    if (!this.outermost.has(firstWord(mangledBaseName(symbol, 1).replace(TABLE, '$1')))) return undefined
    const name = baseName(symbol)
    const [, owner] = TABLE.exec(name) ?? /^((?:.*::)?(\w+))::~?\2$/.exec(name) ?? []
    const tag = this.tags.get(owner ?? '')
    return tag?.kind === 'record' && tag.own && tag.size !== null ? tag : undefined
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

  isConst(type: CType): boolean {
    return this.layers(type).some((layer) => typeof layer === 'object' && 'const' in layer)
  }

  shape(type: CType): Shape {
    if (++this.looks > MOST_LOOKS) throw new InputError('its types are nested too intricately to compare')
    const bare = this.layers(type).at(-1) as CType
    if (typeof bare === 'string' || 'const' in bare) return { is: 'unknown' }
    if ('pointer' in bare) return { is: 'pointer', to: bare.pointer }
    if ('reference' in bare) return { is: 'pointer', to: bare.reference }
    if ('array' in bare) return { is: 'array', of: bare.array, length: bare.length }
    if ('returns' in bare) return { is: 'function', signature: bare }
    if ('tag' in bare) {
      const tag = this.tags.get(bare.tag)
      if (!tag) return { is: 'unknown' }
      return tag.kind === 'enum' ? { is: 'enum', tag, size: tag.size } : { is: 'record', tag }
    }
    if (bare.builtin === 'void') return { is: 'void' }
    if (bare.size === null) return { is: 'unknown' }
    return { is: /float|double|fp16|bf16/i.test(bare.builtin) ? 'float' : 'integer', size: bare.size }
  }
}

export type Sides = Record<'before' | 'after', Scope>

function firstWord(name: string): string {
  return name.split('::', 1)[0] ?? ''
}

function plain(name: string): string {
  return name.replace(/@.*/, '')
}

/** A type as C would write it without a name: `const char*`, `uint64_t[32]`, `int (*)(void*)`. */
export function spell(type: CType, inner = ''): string {
  const joined = (name: string): string => `${name}${inner.startsWith('(') ? ' ' : ''}${inner}`
  const bound = /^[*&]/.test(inner) ? `(${inner})` : inner
  if (typeof type === 'string') return joined(plain(type))
  if ('tag' in type) return joined(plain(type.tag))
  if ('builtin' in type) return joined(type.builtin)
  if ('pointer' in type) return spell(type.pointer, `*${inner}`)
  if ('reference' in type) return spell(type.reference, `&${inner}`)
  if ('array' in type) return spell(type.array, `${bound}[${type.length ?? ''}]`)
  if ('const' in type) {
    const isPointer = typeof type.const === 'object' && 'pointer' in type.const
    return isPointer ? spell(type.const, ` const${inner}`) : `const ${spell(type.const, inner)}`
  }
  const parameters = [...type.parameters.map((parameter) => spell(parameter.type)), ...(type.variadic ? ['...'] : [])]
  return spell(type.returns, `${bound}(${parameters.join(', ')})`)
}
