import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { InputError, messageOf } from '../../errors'

/** Gives the texts at a path below the root, such as `Source/Name` or `History/Update/@_release`. Any element may repeat. */
export type PisiTexts = (path: string, spell?: Spell) => string[]

/** Makes one text of an element's own and of what lies below it. */
type Spell = (text: string, below: PisiTexts) => string

/** Reads the XML that eopkg and ypkg write, whose root element is `PISI`. */
export function parsePisiXml(text: string): PisiTexts {
  return textsBelow(childrenOf([parseXml(text)], 'PISI'))
}

function textsBelow(nodes: unknown[]): PisiTexts {
  return (path, spell = (text) => text) =>
    path
      .split('/')
      .reduce(childrenOf, nodes)
      .flatMap((node) => {
        // The parser gives an element with attributes as an object, and one without as its text.
        const [text] = typeof node === 'string' ? [node] : childrenOf([node], '#text')
        return spell(typeof text === 'string' ? text : '', textsBelow([node])) || []
      })
}

function childrenOf(nodes: unknown[], name: string): unknown[] {
  return nodes.flatMap((node) => (node as Record<string, unknown>)[name] ?? [])
}

function parseXml(text: string): unknown {
  const validity = XMLValidator.validate(text)
  if (validity !== true) throw new InputError(`line ${validity.err.line}: ${validity.err.msg}`)
  try {
    return new XMLParser({ ignoreAttributes: false, parseTagValue: false }).parse(text)
  } catch (error) {
    throw new InputError(messageOf(error))
  }
}
