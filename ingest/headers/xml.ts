// castxml writes a flat list of elements, one to a line, whose members refer to each other by `id`. Most are the
// system's and are never looked at, and an XML parser takes half as long over them as the compiler. So an element is
// taken apart only when it is asked for. Values have no bare `<` or `"`, so those are enough to find the parts.

const ELEMENT = /<(\w+) id="([^"]*)"/g
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&apos;': "'" }
/** An initializer is header text, which can be long and hold any byte. */
const PLAIN_INIT = /^(&quot;)?[ !#-%'-~]{0,80}\1$/
const NEEDS_DECODING = /&\w+;|\p{Cc}/gu
/** The others that are read hold ids, numbers and flags. */
const TEXT = new Set(['name', 'mangled', 'init', 'attributes'])

function decoded(value: string): string {
  return value.replace(NEEDS_DECODING, (text) => {
    if (!ENTITIES[text]) throw new SyntaxError('a name holds a control character')
    return ENTITIES[text]
  })
}

export class XmlNode {
  private parsed?: Record<string, string | undefined>
  private inner?: XmlNode[]

  /** `text` reaches from behind the tag's name and `id` up to the next element that is no part of it. */
  constructor(
    readonly tag: string,
    private readonly text: string,
  ) {}

  get attributes(): Record<string, string | undefined> {
    if (this.parsed) return this.parsed
    const parsed: Record<string, string> = {}
    const { text } = this
    for (let at = 0; text[at] === ' ';) {
      const open = text.indexOf('"', at)
      const close = text.indexOf('"', open + 1)
      if (open < 0 || close < 0) throw new SyntaxError('an attribute does not end')
      const name = text.slice(at + 1, open - 1)
      const value = text.slice(open + 1, close)
      parsed[name] = name === 'init' && !PLAIN_INIT.test(value) ? '' : TEXT.has(name) ? decoded(value) : value
      at = close + 1
    }
    return (this.parsed = parsed)
  }

  /** For a pass over all nodes, which would else take each apart. */
  reference(name: 'file' | 'type'): string | undefined {
    const { text } = this
    const at = text.indexOf(name === 'file' ? ' file="' : ' type="')
    return at < 0 || text.lastIndexOf('<', at) >= 0 ? undefined : text.slice(at + 7, text.indexOf('"', at + 7))
  }

  /** Arguments, enumerators and base classes. */
  get children(): XmlNode[] {
    return (this.inner ??= Array.from(
      this.text.matchAll(/<(\w+)([^<]*)/g),
      ([, tag = '', text = '']) => new XmlNode(tag, text),
    ))
  }
}

export function readNodes(xml: string): Map<string, XmlNode> {
  const nodes = new Map<string, XmlNode>()
  ELEMENT.lastIndex = 0
  for (let match = ELEMENT.exec(xml), next; match; match = next) {
    const start = ELEMENT.lastIndex
    next = ELEMENT.exec(xml)
    nodes.set(match[2] as string, new XmlNode(match[1] as string, xml.slice(start, next?.index)))
  }
  return nodes
}

const UNKNOWN = new XmlNode('Unimplemented', '')

export function nodeAt(nodes: Map<string, XmlNode>, id: string | undefined): XmlNode {
  return nodes.get(id ?? '') ?? UNKNOWN
}
