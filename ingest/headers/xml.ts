import { SaxesParser } from 'saxes'

/** An element of castxml's output, which is a flat list whose members refer to each other by `id`. */
export interface XmlNode {
  tag: string
  attributes: Record<string, string | undefined>
  /** Arguments, enumerators and base classes. */
  children: XmlNode[]
}

export function readNodes(xml: string): Map<string, XmlNode> {
  const nodes = new Map<string, XmlNode>()
  const parser = new SaxesParser({ xmlns: false, position: false })
  let parent: XmlNode | undefined
  parser.on('opentag', ({ name, attributes }) => {
    const node = { tag: name, attributes, children: [] }
    if (attributes.id === undefined) parent?.children.push(node)
    else nodes.set(attributes.id, (parent = node))
  })
  // Initializers and default arguments are header text, which can be long and need not be valid in XML.
  parser
    .write(
      xml.replace(
        / (?:default|deprecation|annotation)="[^"]*"| init="(?![ !#-%'-~]{0,80}"|&quot;[ !#-%'-~]{0,80}&quot;")[^"]*"/g,
        (text) => (text.startsWith(' init') ? ' init=""' : ' '),
      ),
    )
    .close()
  return nodes
}

const UNKNOWN: XmlNode = { tag: 'Unimplemented', attributes: {}, children: [] }

export function nodeAt(nodes: Map<string, XmlNode>, id: string | undefined): XmlNode {
  return nodes.get(id ?? '') ?? UNKNOWN
}
