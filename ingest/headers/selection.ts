import { withoutArguments } from '@/lib/facts/cxx-names'
import type { ClassTemplates } from './class-templates'
import { type Names, RECORDS, TYPES } from './names'
import { nodeAt, type XmlNode } from './xml'

const FUNCTIONS = new Set(['Function', 'OperatorFunction', 'Method', 'OperatorMethod', 'Converter'])

/** Tells which of a package's own nodes become facts although nothing else needs them. */
export class Selection {
  constructor(
    private readonly nodes: Map<string, XmlNode>,
    private readonly names: Names,
    private readonly templates: ClassTemplates,
  ) {}

  /** Whether it is an instance of a template that the library holds instances of, or is in no template. */
  private isShared(node: XmlNode): boolean {
    const name = this.names.of(node)
    return !name.includes('<') || this.templates.samples.has(withoutArguments(name))
  }

  /** The compiler gives a template's constant its value only once that is asked for. */
  isConstant(node: XmlNode): boolean {
    const { init, context } = node.attributes
    if (!this.names.of(node).includes('<')) return init !== undefined
    return (
      RECORDS.has(nodeAt(this.nodes, context).tag) &&
      this.isShared(nodeAt(this.nodes, context)) &&
      this.hasInitializer(node)
    )
  }

  private hasInitializer(node: XmlNode): boolean {
    const name = this.names.of(node)
    return node.attributes.init !== undefined || (name.includes('<') && this.templates.hasValue(withoutArguments(name)))
  }

  /** Other instances of templates count only where something needs them. */
  isInterface(node: XmlNode): boolean {
    const { inline, artificial, context, incomplete, static: isStatic } = node.attributes
    if (TYPES.has(node.tag) && !this.names.of(node).includes('<')) return true
    if (node.tag === 'Enumeration') return this.isShared(nodeAt(this.nodes, context))
    if (TYPES.has(node.tag)) return RECORDS.has(node.tag) && !incomplete && this.isShared(node)
    const isLocal = isStatic && !RECORDS.has(nodeAt(this.nodes, context).tag)
    if (node.tag === 'Variable') return !isLocal && !this.hasInitializer(node)
    return FUNCTIONS.has(node.tag) && !inline && !artificial && !isLocal
  }
}
