import { SaxesParser } from 'saxes'
import { checkLimit } from '@/ingest/limits'
import { InputError } from '@/lib/errors'

export interface XmlElement {
  path: string
  text: string
  attributes: Record<string, string | undefined>
}

/** The first text and attributes at each path below an element, keyed as `History/Update/Version` and `location@href`. */
export class XmlRecord extends Map<string, string> {
  /** Every element whose path was named as repeated, in the order in which they end. */
  readonly elements: XmlElement[] = []

  all(...paths: string[]): XmlElement[] {
    return this.elements.filter(({ path }) => paths.includes(path))
  }
}

/** Streams the `element` children of the root, so that an index of hundreds of megabytes is never held whole. */
export async function* xmlRecords(
  chunks: AsyncIterable<Buffer>,
  root: string,
  element: string,
  repeated: string[] = [],
): AsyncGenerator<XmlRecord> {
  const parser = new SaxesParser()
  const finished: XmlRecord[] = []
  const paths: string[] = []
  let record: XmlRecord | null = null
  let text = ''
  let recordStart = 0

  parser.on('error', (error) => {
    throw new InputError(`not well-formed XML (${error.message})`)
  })
  parser.on('opentag', ({ name, attributes }) => {
    if (paths.length === 0 && name !== root) throw new InputError(`expected <${root}>, and found <${name}>`)
    checkLimit('xmlDepth', paths.length)
    if (paths.length === 1) record = name === element ? new XmlRecord() : null
    const path = paths.length < 2 ? '' : paths.length === 2 ? name : `${paths.at(-1)}/${name}`
    paths.push(path)
    text = ''
    if (!record || record.has(path)) return
    for (const key in attributes) record.set(`${path}@${key}`, attributes[key] as string)
  })
  for (const event of ['text', 'cdata'] as const) parser.on(event, (piece) => (text += piece))
  parser.on('closetag', ({ attributes }) => {
    const path = paths.pop() as string
    if (!record?.has(path)) record?.set(path, text.trim())
    if (repeated.includes(path)) record?.elements.push({ path, text: text.trim(), attributes })
    if (paths.length !== 1) return
    if (record) finished.push(record)
    record = null
    recordStart = parser.position
  })

  const decoder = new TextDecoder()
  for await (const chunk of chunks) {
    parser.write(decoder.decode(chunk, { stream: true }))
    checkLimit('tableBytes', parser.position - recordStart)
    yield* finished.splice(0)
  }
  parser.close()
}
