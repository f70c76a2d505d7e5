import { withoutArguments } from '@/lib/facts/cxx-names'
import type { InlineCode } from './inline-code'
import { type Names, RECORDS } from './names'
import { nodeAt, type XmlNode } from './xml'

const TRANSPARENT = new Set(['Typedef', 'ElaboratedType', 'CvQualifiedType'])

/** What follows from the members of a unit's C++ classes. */
export class Classes {
  private readonly contents = new Map<XmlNode, Set<XmlNode>>()

  constructor(
    private readonly nodes: Map<string, XmlNode>,
    private readonly names: Names,
    private readonly code: InlineCode,
  ) {}

  /** A type without its typedefs and qualifiers. */
  bare(id: string | undefined): XmlNode {
    const node = nodeAt(this.nodes, id)
    return TRANSPARENT.has(node.tag) ? this.bare(node.attributes.type) : node
  }

  is(qualifier: 'const' | 'volatile', id: string | undefined): boolean {
    const { tag, attributes } = nodeAt(this.nodes, id)
    return TRANSPARENT.has(tag) && (attributes[qualifier] !== undefined || this.is(qualifier, attributes.type))
  }

  /** Bases, and then members. */
  partsOf({ children, attributes: { members = '' } }: XmlNode): XmlNode[] {
    return [...children, ...members.split(' ').map((id) => nodeAt(this.nodes, id))]
  }

  /** The records that make up a type, itself among them. */
  private recordsIn(type: XmlNode): Set<XmlNode> {
    if (type.tag === 'ArrayType') return this.recordsIn(this.bare(type.attributes.type))
    let found = this.contents.get(type)
    if (!found) {
      this.contents.set(type, (found = new Set(RECORDS.has(type.tag) ? [type] : [])))
      for (const { tag, attributes } of this.partsOf(type)) {
        if (tag === 'Field' || tag === 'Base')
          for (const each of this.recordsIn(this.bare(attributes.type))) found.add(each)
      }
    }
    return found
  }

  private holds(type: XmlNode, isWanted: (part: XmlNode) => boolean): boolean {
    return [...this.recordsIn(type)].some((record) => this.partsOf(record).some(isWanted))
  }

  /** Whether C could have declared a record and all that it holds. */
  isPlain(record: XmlNode): boolean {
    const isCxx = ({ tag, attributes }: XmlNode): boolean =>
      attributes.virtual === '1' || (/^(Con|De)structor$/.test(tag) && !attributes.artificial)
    return (
      !this.holds(record, isCxx) && ![...this.recordsIn(record)].some((each) => this.code.hasMethods(this.nameOf(each)))
    )
  }

  private nameOf(record: XmlNode): string {
    return withoutArguments(this.names.of(record))
  }

  /** Whether programs compile code that depends on where a private field or base lies. */
  isInlined({ tag, attributes: { name = '', type } }: XmlNode, record: XmlNode): boolean {
    const { code } = this
    const owner = this.nameOf(record)
    const bare = this.bare(type)
    const inner = tag === 'Base' || name === '' ? this.partsOf(bare).map(({ attributes }) => attributes.name) : [name]
    if (inner.some((each) => each && (code.uses(owner, each) || code.initializes(owner, each)))) return true
    const isDestructor = (part: XmlNode): boolean => part.tag === 'Destructor' && !part.attributes.artificial
    return code.copiesOrDestroys(owner) && this.holds(bare, isDestructor)
  }

  private isDynamic(record: XmlNode): boolean {
    return this.partsOf(record).some(
      ({ tag, attributes }) =>
        attributes.virtual === '1' || (tag === 'Base' && this.isDynamic(this.bare(attributes.type))),
    )
  }

  /** The methods that get a new slot in the table that a class shares with its primary base (Itanium C++ ABI, 2.5.2). */
  slotsOf(record: XmlNode): XmlNode[] {
    const virtuals = this.partsOf(record).filter(({ tag, attributes }) => tag !== 'Base' && attributes.virtual)
    if (!virtuals.some(({ attributes }) => attributes.overrides)) return virtuals
    const chain = new Set([record])
    for (const { children } of chain) {
      const dynamic = children.filter(({ attributes }) => this.isDynamic(this.bare(attributes.type)))
      const primary =
        dynamic.find(({ attributes }) => attributes.virtual !== '1') ??
        dynamic.find(({ attributes }) => this.bare(attributes.type).attributes.size === '64')
      if (primary) chain.add(this.bare(primary.attributes.type))
    }
    return virtuals.filter(({ tag, attributes: { overrides } }) => {
      if (!overrides) return true
      const owners = overrides.split(' ').map((id) => nodeAt(this.nodes, nodeAt(this.nodes, id).attributes.context))
      return tag !== 'Destructor' && !owners.some((owner) => chain.has(owner))
    })
  }
}
