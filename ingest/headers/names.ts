import type { XmlNode } from './xml'

export const RECORDS = new Set(['Struct', 'Class', 'Union'])
export const TAGS = new Set([...RECORDS, 'Enumeration'])
export const TYPES = new Set([...TAGS, 'Typedef'])
const WRAPPERS = new Set(['ElaboratedType', 'CvQualifiedType', 'ArrayType', 'PointerType'])
const LONGEST = 4096

/** Names the nodes of one unit, with nothing in a name that depends on a line number or a path. */
export class Names {
  /** The typedef, or else the field, that a type without a name is known by. */
  private readonly namers = new Map<XmlNode, XmlNode>()
  private readonly known = new Map<XmlNode, string>()

  constructor(private readonly nodes: Map<string, XmlNode>) {
    const named = [...nodes.values()].filter(({ tag }) => tag === 'Typedef' || tag === 'Field')
    const direct = new Set(['ElaboratedType'])
    for (const [tag, through] of [
      ['Typedef', direct],
      ['Field', WRAPPERS],
      ['Typedef', WRAPPERS],
    ] as const) {
      for (const node of named) {
        if (node.tag !== tag) continue
        let type = this.at(node.reference('type'))
        while (type && through.has(type.tag)) type = this.at(type.reference('type'))
        if (type && TAGS.has(type.tag) && !type.attributes.name && node.attributes.name && !this.namers.has(type))
          this.namers.set(type, node)
      }
    }
  }

  private at(id: string | undefined): XmlNode | undefined {
    return this.nodes.get(id ?? '')
  }

  of(node: XmlNode): string {
    let name = this.known.get(node)
    if (name === undefined) this.known.set(node, (name = this.compose(node)))
    return name
  }

  private isAnonymousMember(node: XmlNode): boolean {
    return RECORDS.has(node.tag) && node.attributes.name === undefined && !this.namers.has(node)
  }

  private compose(node: XmlNode): string {
    const namer = this.namers.get(node)
    if (namer) return this.of(namer)
    let context = this.at(node.attributes.context)
    // The fields of an anonymous member are its parent's.
    while (node.tag === 'Field' && context && this.isAnonymousMember(context))
      context = this.at(context.attributes.context)
    const scope = context && context.attributes.name !== '::' ? this.of(context) : ''
    const name = this.plainName(node)
    return scope ? `${scope}${node.tag === 'Field' ? '.' : '::'}${name}` : name
  }

  plainName(node: XmlNode): string {
    const name = node.attributes.name?.replace(/ at \/[^)]*\)/g, ')') ?? ''
    if (node.tag.startsWith('Operator')) return `operator${/^\w/.test(name) ? ' ' : ''}${name}`
    if (node.tag === 'Converter') return 'operator (conversion)'
    if (node.tag === 'Destructor') return '~'
    return name || `{${this.firstMember(node)}}`
  }

  private firstMember(node: XmlNode): string {
    if (node.tag === 'Enumeration') return node.children[0]?.attributes.name ?? ''
    const field = node.attributes.members
      ?.split(' ')
      .map((id) => this.at(id))
      .find((member) => member?.tag === 'Field')
    const type = this.at(field?.attributes.type)
    return field?.attributes.name || (type ? this.firstMember(type) : '')
  }
}

/** The instances of `templates` and their member types among the arguments in a type's name, at any depth. */
export function instancesIn(name: string, templates: ReadonlySet<string>): string[] {
  if (templates.size === 0 || name.length > LONGEST) return []
  const found: string[] = []
  const open: { template: string; start: number }[] = []
  let closed: (typeof open)[number] | undefined
  for (const { 0: token, index } of name.matchAll(/[\w:]+<?|[<>]/g)) {
    // A member goes with the instance before it, as in `Box<int>::Inner`.
    const owner = token.startsWith('::') && name[index - 1] === '>' ? closed : undefined
    if (token.endsWith('<')) open.push(owner ?? { template: token.slice(0, -1), start: index })
    closed = token === '>' ? open.pop() : token.endsWith('<') ? undefined : owner
    if (closed && closed.start > 0 && templates.has(closed.template))
      found.push(name.slice(closed.start, index + token.length))
  }
  return found
}
