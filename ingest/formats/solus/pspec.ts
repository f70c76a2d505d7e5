import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { lineError } from '@/ingest/text/lines'
import { InputError, messageOf } from '@/lib/errors'

/** What ypkg recorded of the last build. */
export interface Pspec {
  name: string
  version: string
  release: number
  subpackages: string[]
  dependencies: string[]
  /** The files of every sub-package, without a leading slash. */
  paths: string[]
}

export function parsePspec(lines: string[]): Pspec {
  const root = select([parseXml(lines)], 'PISI')
  const [name] = texts(root, 'Source', 'Name')
  const [version] = texts(root, 'History', 'Update', 'Version')
  const [release = ''] = texts(root, 'History', 'Update', '@_release')
  if (!name) throw new InputError('has no PISI/Source/Name element')
  if (!version || !/^\d{1,9}$/.test(release)) throw new InputError('has no History/Update with a release and a version')
  return {
    name,
    version,
    release: Number(release),
    subpackages: texts(root, 'Package', 'Name'),
    dependencies: texts(root, 'Package', 'RuntimeDependencies', 'Dependency'),
    paths: texts(root, 'Package', 'Files', 'Path').map((path) => path.replace(/^\//, '')),
  }
}

function parseXml(lines: string[]): unknown {
  const text = lines.join('\n')
  const validity = XMLValidator.validate(text)
  if (validity !== true) throw lineError(validity.err.line, validity.err.msg)
  try {
    return new XMLParser({ ignoreAttributes: false, parseTagValue: false }).parse(text)
  } catch (error) {
    throw new InputError(messageOf(error))
  }
}

function select(nodes: unknown[], ...path: string[]): unknown[] {
  return path.reduce((found, name) => found.flatMap((node) => (node as Record<string, unknown>)[name] ?? []), nodes)
}

/** The parser gives an element with attributes as an object, and one without as its text. */
function texts(nodes: unknown[], ...path: string[]): string[] {
  return select(nodes, ...path)
    .flatMap((node) => (typeof node === 'string' ? node : select([node], '#text')))
    .filter((text): text is string => typeof text === 'string' && text !== '')
}
