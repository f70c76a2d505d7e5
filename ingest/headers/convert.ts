import { once } from '@/lib/collections'
import type { CType, Declaration, Field, RecordDeclaration, Signature, Virtual } from '@/lib/facts/declarations'
import { withoutArguments } from '@/lib/facts/cxx-names'
import { Classes } from './classes'
import { type Common, constantOf } from './constants'
import { extendedTypes } from './extended-types'
import { instancesIn, Names, RECORDS, TAGS, TYPES } from './names'
import type { Origin } from './parser'
import { Selection } from './selection'
import type { Place } from './spellings'
import { isOpaque, keyOf, type Surroundings } from './surroundings'
import { PROBE } from './unit'
import { nodeAt, type XmlNode } from './xml'

/** These are as trivial as what they hold. */
const WRAPPER = /^std::(pair|tuple|optional|variant|array)</
/** Templates can double a type's length with each line. */
const MOST_TYPES = 2_000_000
const NOWHERE: Origin = { header: '', own: false }

const flag = <Key extends string>(key: Key, isSet: unknown): { [_ in Key]?: true } =>
  isSet ? ({ [key]: true } as Record<Key, true>) : {}
const bytes = (bits: string | undefined): number | null => (bits ? Math.floor(Number(bits) / 8) : null)

export class Conversion {
  private readonly names: Names
  private readonly classes: Classes
  private readonly extended: Map<XmlNode, CType>
  private readonly byValue = new Set<XmlNode>()
  private readonly origins = new Map<string, Origin>()
  /** Grows while it is walked, by the types that its members need. */
  private readonly wanted = new Set<XmlNode>()
  private readonly instances = once(() => {
    const own = [...this.nodes.values()].filter((node) => TAGS.has(node.tag) && this.origin(node).own)
    return new Map(own.map((node) => [this.names.of(node), node]))
  })
  private spelled = 0

  constructor(
    private readonly nodes: Map<string, XmlNode>,
    private readonly around: Surroundings,
  ) {
    this.names = new Names(this.nodes)
    for (const [id, node] of this.nodes) {
      if (node.tag === 'File') this.origins.set(id, around.parser.originOf(node.attributes.name ?? ''))
    }
    this.classes = new Classes(nodes, this.names, around.code)
    this.extended = extendedTypes(nodes, this.names, around, (node) => this.origin(node).own)
  }

  declarations(): Declaration[] {
    const { unit, parser, templates, probes } = this.around
    const declarations: Declaration[] = []
    const selection = new Selection(this.nodes, this.names, templates)
    for (const sample of [...templates.samples.values()].flat()) probes.ask('size', sample)
    for (const node of this.nodes.values()) {
      const { name = '', init } = (node.tag === 'Enumeration' && node.children[0]?.attributes) || {}
      const macro = name.startsWith(PROBE) ? name.slice(PROBE.length) : ''
      const place = unit.macros.get(macro)
      if (place && unit.integers.has(macro) && init !== undefined) {
        const { header } = parser.originOf(place.path)
        declarations.push({ kind: 'macro', name: macro, header, line: place.line, own: true, value: init })
      } else if (this.origin(node).own) {
        if (selection.isInterface(node)) this.wanted.add(node)
        else if (node.tag === 'Variable' && selection.isConstant(node))
          declarations.push(...constantOf(node, this.common(node), this.classes, probes))
      }
    }
    const converted = new Map<XmlNode, Declaration>()
    for (const node of this.wanted) converted.set(node, this.declaration(node))
    for (const node of this.byValue) {
      const record = converted.get(node)
      if (record?.kind !== 'record') continue
      const words = new Set(WRAPPER.test(record.name) ? record.name.match(/[\w:]+/g) : [])
      const held = words.size > 0 ? [...converted].filter(([, { own, name }]) => own && words.has(name)) : []
      for (const [each] of held) this.byValue.add(each)
      // A template's instance is laid out only once it is asked about.
      const isLaidOut = record.size !== null
      if (held.length === 0 && !(record.own && (isLaidOut || record.name.includes('>')))) continue
      const answer = record.own && isLaidOut && this.classes.isPlain(node) ? '1' : probes.ask('trivial', record.name)
      if (answer !== undefined) record.trivial = answer === '1'
    }
    return [...declarations, ...converted.values()]
  }

  private common(node: XmlNode): Common {
    const { header, own } = this.origin(node)
    const { line, access } = node.attributes
    const name = TYPES.has(node.tag) ? this.typeName(node) : this.names.of(node)
    const isHidden = access === 'private' || access === 'protected'
    return { name, header, ...(own && { line: Number(line) }), own, ...(isHidden && { access }) }
  }

  private at(id: string | undefined): XmlNode {
    return nodeAt(this.nodes, id)
  }

  private origin(node: XmlNode): Origin {
    return this.origins.get(node.reference('file') ?? '') ?? NOWHERE
  }

  private typeName(node: XmlNode): string {
    const name = this.names.of(node)
    const { header, own } = this.origin(node)
    const earlier = this.around.earlier.get(keyOf({ name, kind: node.tag === 'Typedef' ? 'typedef' : 'record' }))
    const clashes = own && earlier && earlier.header !== header && !isOpaque(earlier) && !node.attributes.incomplete
    return clashes ? `${name}@${header}` : name
  }

  private need(node: XmlNode): string {
    this.wanted.add(node)
    return this.typeName(node)
  }

  private declaration(node: XmlNode): Declaration {
    const { size, context, mangled, scoped } = node.attributes
    const common = this.common(node)
    if (RECORDS.has(node.tag)) return this.record(node, common)
    if (node.tag === 'Typedef') return { kind: 'typedef', ...common, type: this.typeOf(node) }
    if (node.tag === 'Enumeration') {
      const enumerators = node.children.map(({ attributes: { name = '', init = '0' } }) => ({ name, value: init }))
      return { kind: 'enum', ...common, size: bytes(size) ?? 0, ...flag('scoped', scoped), enumerators }
    }
    const scope = this.at(context)
    // castxml mangles a global variable's name, which compilers do not.
    const isPlain = node.tag === 'Variable' && scope.attributes.name === '::'
    const linkName = (!isPlain && mangled) || this.around.unit.labels.get(common.name) || this.names.plainName(node)
    const symbol = linkName === common.name ? {} : { symbol: linkName }
    if (node.tag === 'Variable') return { kind: 'variable', ...common, ...symbol, type: this.typeOf(node) }
    const receiver = RECORDS.has(scope.tag) && !node.attributes.static ? { receiver: this.need(scope) } : {}
    const owner = common.access === 'private' && withoutArguments(this.names.of(scope))
    const inlined = owner && (node.attributes.virtual || this.around.code.uses(owner, this.names.plainName(node)))
    return { kind: 'function', ...common, ...symbol, ...receiver, ...flag('inlined', inlined), ...this.signature(node) }
  }

  private record(node: XmlNode, common: Common): RecordDeclaration {
    const { size, align, abstract, attributes: marks = '' } = node.attributes
    // A pointer to an instance of a template does not make the compiler lay it out.
    if (common.own && size === undefined && common.name.includes('>')) this.around.probes.ask('size', common.name)
    // Nor does being an argument of another, as in `std::vector<Range<int>>`.
    for (const name of instancesIn(common.name, this.around.templates.defined)) {
      const instance = this.instances().get(name)
      if (instance) this.need(instance)
      else this.around.probes.ask('size', name)
    }
    const inRelease = this.origin(node).file !== undefined
    const parts = inRelease ? this.classes.partsOf(node) : []
    const virtuals = (inRelease ? this.classes.slotsOf(node) : []).map((method): Virtual => ({
      name: this.names.plainName(method),
      ...this.signature(method),
      ...flag('pure', method.attributes.pure_virtual),
      ...flag('inline', method.attributes.inline),
      ...flag('onConst', method.attributes.const),
      ...flag('again', method.attributes.overrides),
    }))
    const hasVirtualBase = common.own && node.children.some(({ attributes }) => attributes.virtual === '1')
    const ownSize = hasVirtualBase && this.around.probes.ask('ownSize', common.name)
    const constructors = parts
      .filter(
        ({ tag, attributes, children }) => common.own && tag === 'Constructor' && !attributes.inline && children[0],
      )
      .map((each) => this.signature(each))
    const { code } = this.around
    const plain = withoutArguments(common.name)
    return {
      kind: 'record',
      ...common,
      ...flag('union', node.tag === 'Union'),
      size: bytes(size),
      alignment: bytes(align),
      fields: parts.filter(({ tag }) => tag === 'Field' || tag === 'Base').map((part) => this.field(part, node)),
      ...(virtuals.length > 0 && { virtuals }),
      ...(constructors.length > 0 && { constructors }),
      ...(ownSize && { ownSize: Number(ownSize) }),
      ...flag('abstract', inRelease && abstract),
      ...flag('final', inRelease && /\bfinal\b/.test(marks)),
      ...flag('uncopyable', common.own && code.forbidsCopies(plain)),
      ...flag('extern', this.around.templates.extern.has(plain)),
      ...(common.own &&
        code.hasMethods(plain) && { hasMethods: true, forbids: code.forbidden(plain), ...code.nothrow(plain) }),
    }
  }

  private field(node: XmlNode, owner: XmlNode): Field {
    const { name = '', type, offset, bits, access, virtual } = node.attributes
    const isBase = node.tag === 'Base'
    return {
      name: isBase ? this.names.of(this.at(type)) : name,
      type: this.typeOf(node),
      // castxml gives a base's offset in bytes, and none for a virtual base.
      bitOffset: Number(offset ?? 0) * (isBase ? 8 : 1),
      bits: bits === undefined ? this.bitsOf(this.at(type)) : Number(bits),
      ...flag('bitField', bits),
      ...flag('volatile', this.classes.is('volatile', type)),
      ...flag('base', isBase),
      ...flag('virtual', virtual === '1'),
      ...flag('private', access === 'private'),
      ...flag('protected', access === 'protected'),
      ...flag('inlined', access === 'private' && this.classes.isInlined(node, owner)),
    }
  }

  private bitsOf(node: XmlNode): number {
    const { size, type } = node.attributes
    const extended = this.extended.get(node)
    if (typeof extended === 'object' && 'size' in extended) return 8 * (extended.size ?? 0)
    if (size !== undefined || type === undefined) return Number(size ?? 0)
    return this.bitsOf(this.at(type)) * (node.tag === 'ArrayType' ? (lengthOf(node) ?? 0) : 1)
  }

  private placeOf({ attributes: { file, line, name = '' } }: XmlNode): Place {
    return { path: this.at(file).attributes.name ?? '', line: Number(line), name }
  }

  private typeOf(node: XmlNode): CType {
    const { spellings } = this.around
    const spelled = (each: CType): CType => {
      if (typeof each === 'string') return each
      if (!('returns' in each)) return 'pointer' in each ? { ...each, pointer: spelled(each.pointer) } : each
      const convention = spellings.conventionOf(this.placeOf(node))
      return { ...spellings.named(each, this.placeOf(node)), ...(convention && { convention }) }
    }
    return spelled(this.type(node.attributes.type))
  }

  private signature(node: XmlNode): Signature {
    const { attributes, children } = node
    const convention = this.around.spellings.conventionOf(this.placeOf(node))
    for (const id of [attributes.returns, ...children.map((each) => each.attributes.type)])
      this.byValue.add(this.classes.bare(id))
    return {
      returns: attributes.returns ? this.type(attributes.returns) : { builtin: 'void', size: 0 },
      parameters: children
        .filter(({ tag }) => tag === 'Argument')
        .map((argument) => {
          const { name, original_type: written } = argument.attributes
          const length = lengthOf(this.classes.bare(written))
          return { ...(name && { name }), type: this.typeOf(argument), ...(length && { length }) }
        }),
      ...(convention && { convention }),
      ...flag(
        'variadic',
        children.some(({ tag }) => tag === 'Ellipsis'),
      ),
    }
  }

  private type(id: string | undefined): CType {
    if (++this.spelled > MOST_TYPES) throw new RangeError('too many types')
    const node = this.at(id)
    const { type, name = '', size, type_class: kind = node.tag } = node.attributes
    const extended = this.extended.get(node)
    if (extended) return extended
    switch (node.tag) {
      case 'Typedef':
        return this.need(node)
      case 'Struct':
      case 'Class':
      case 'Union':
      case 'Enumeration':
        return { tag: this.need(node) }
      case 'FundamentalType':
        return { builtin: name === '__fp16' && this.around.parser.hidesBfloat ? '__bf16' : name, size: bytes(size) }
      case 'PointerType':
        return { pointer: this.type(type), ...flag('volatile', this.classes.is('volatile', type)) }
      case 'ReferenceType':
      case 'RValueReferenceType':
        return { reference: this.type(type) }
      case 'CvQualifiedType':
        return node.attributes.const ? { const: this.type(type) } : this.type(type)
      case 'ElaboratedType':
      case 'AtomicType':
        return this.type(type)
      case 'ArrayType':
        return { array: this.type(type), length: lengthOf(node) }
      case 'FunctionType':
        return this.signature(node)
      default:
        return { builtin: `(${kind.toLowerCase()})`, size: null }
    }
  }
}

function lengthOf({ attributes: { max } }: XmlNode): number | null {
  const length = max ? Number(max) + 1 : NaN
  return Number.isSafeInteger(length) ? length : null
}
