import type { CType } from '@/lib/facts/declarations'
import type { Surroundings } from './surroundings'
import type { Names } from './names'
import { extendedTypesIn } from './probes'
import { nodeAt, type XmlNode } from './xml'

const EXTENDED = /^(Vector|ExtVector|Complex|BitInt|ExtInt)$/
const WRAPPER = /^(Typedef|(Elaborated|CvQualified|Pointer|Reference|RValueReference|Array|Atomic|Function)Type)$/
const HOLDER = /^(Typedef|Field|Variable|Function|Method)$/

/** The types that castxml leaves undescribed or without a size: vectors, complex numbers, `_BitInt` and member pointers. */
export function extendedTypes(
  nodes: Map<string, XmlNode>,
  names: Names,
  { probes, unit, parser }: Surroundings,
  isOwn: (node: XmlNode) => boolean,
): Map<XmlNode, CType> {
  const at = (id: string | undefined): XmlNode => nodeAt(nodes, id)
  const known = new Map<XmlNode, XmlNode[]>()
  /** In the order of the mangling. */
  const within = (node: XmlNode): XmlNode[] => {
    const { type, returns } = node.attributes
    const parts = [type ?? returns, ...node.children.map(({ attributes }) => attributes.type)].map(at)
    const inner = (part: XmlNode): XmlNode[] =>
      EXTENDED.test(part.attributes.type_class ?? '') ? [part] : WRAPPER.test(part.tag) ? within(part) : []
    if (!known.has(node)) known.set(node, [...new Set(parts.flatMap(inner))])
    return known.get(node) ?? []
  }
  const expressionOf = (node: XmlNode): string => {
    if (node.tag === 'Method') return `&${names.of(node)}`
    if (node.tag !== 'Field') return names.of(node)
    const owner = at(node.attributes.context)
    const keyword = unit.language === 'c' && owner.attributes.name ? `${owner.tag.toLowerCase()} ` : ''
    const [outermost, ...inner] = names.of(node).split('.')
    return `((${keyword}${outermost} *)0)->${inner.join('.')}`
  }

  const found = new Map<XmlNode, CType>()
  for (const node of nodes.values()) {
    if (node.tag === 'OffsetType') found.set(node, { builtin: '(pointer to a field)', size: 8 })
    else if (node.tag === 'PointerType' && at(node.reference('type')).tag === 'MethodType')
      found.set(node, { builtin: '(pointer to a method)', size: 16 })
    else if (HOLDER.test(node.tag) && isOwn(node) && !node.attributes.inline && within(node).length > 0) {
      // HIP's vector templates have hundreds of instances, whose sizes their classes give.
      if (names.of(node).includes('<')) continue
      const mangled = probes.ask('mangled', expressionOf(node)) ?? ''
      const types = extendedTypesIn(parser.hidesBfloat ? mangled.replace(/(Dv\d+_)Dh/g, '$1DF16b') : mangled)
      if (types.length === within(node).length)
        within(node).forEach((each, index) => found.set(each, types[index] as CType))
    }
  }
  return found
}
