import { normalisedName } from '@/lib/ecosystems/wheel/markers'
import { InputError } from '@/lib/errors'
import { NAMESPACE_DIGEST } from '@/lib/release/installing/wheel-overlaps'
import { bytesOf, type Entry, type FileEntry } from '../archives/entry'
import { zipEntries } from '../archives/zip'
import { Reader } from '../bytes/reader'
import { headerFields } from './header-fields'
import { type PackageFormat, type PackageInfo, required } from './package-format'
import { WheelRecord } from './wheel-record'

const INFO_FILE = /^[^/]+\.dist-info\/(METADATA|WHEEL|RECORD)$/
/** pip puts what lies in these beside the rest. */
const INTO_SITE_PACKAGES = /^[^/]+\.data\/(pure|plat)lib(\/|$)/

const LARGEST_NAMESPACE_FILE = 2 ** 12
const NAMESPACE_LINE =
  /^\s*(#.*|try:|except\b.*:|pass|import (pkgutil|pkg_resources)|from (pkgutil|pkg_resources) import \w+|.*\b(extend_path|declare_namespace)\(.*)?\s*$/

/** Each part of a namespace package ships such an `__init__.py`, and any one of them does for all. */
function declaresNamespace(source: string): boolean {
  return source
    .replaceAll(/("{3}|'{3})[^]*?\1/g, '')
    .split('\n')
    .every((line) => NAMESPACE_LINE.test(line))
}

export const wheel: PackageFormat = {
  name: 'wheel',
  recognises: ({ name }) => name.endsWith('.whl'),
  nameOfFile: (fileName) =>
    fileName.endsWith('.whl') ? normalisedName(fileName.replace(/-.*|\.whl$/, '')) : undefined,
  async unpack({ path, name: fileName }, visit) {
    const texts = new Map<string, string>()
    const infoFolders = new Set<string>()
    const record = new WheelRecord()
    const namespaces = new Set<string>()
    const installed = (path: string): string => path.replace(INTO_SITE_PACKAGES, '')
    const place = (entry: Entry): Promise<void> => visit({ ...entry, path: installed(entry.path) })
    async function read(entry: FileEntry): Promise<void> {
      const name = INFO_FILE.exec(entry.path)?.[1]
      const mayBeNamespace = entry.path.endsWith('/__init__.py') && entry.size <= LARGEST_NAMESPACE_FILE
      if (!mayBeNamespace && (!name || texts.has(name))) return place(entry)
      const bytes = await bytesOf(entry)
      const text = new TextDecoder().decode(bytes)
      if (name) texts.set(name, text)
      else if (declaresNamespace(text)) namespaces.add(entry.path)
      if (name !== 'METADATA') await place({ ...entry, content: Reader.ofBuffer(bytes).chunks() })
    }
    for await (const entry of zipEntries(path)) {
      const [top = ''] = entry.path.split('/', 1)
      if (top.endsWith('.dist-info')) infoFolders.add(top)
      if (entry.kind === 'link') record.addLink(entry.path)
      await (entry.kind === 'file' ? record.hashing(entry, read) : place(entry))
    }
    const [metadata, format, rows] = ['METADATA', 'WHEEL', 'RECORD'].map((name) => texts.get(name))
    if (metadata === undefined) throw new InputError('not a wheel: it has no .dist-info/METADATA')
    const fields = format === undefined ? null : headerFields(format)
    const [requiresPython] = headerFields(metadata).get('requires-python') ?? []
    const facts = {
      fileName,
      ...(requiresPython && { requiresPython }),
      infoFolders: [...infoFolders].sort(),
      format: fields && { version: fields.get('wheel-version')?.[0] ?? null, tags: fields.get('tag') ?? [] },
      record: rows === undefined ? null : record.against(rows),
    }
    const info = wheelInfo(metadata)
    const digests = new Map(
      record.digests().map(([path, digest]) => [installed(path), namespaces.has(path) ? NAMESPACE_DIGEST : digest]),
    )
    return {
      ...info,
      unvisitedBytes: Buffer.byteLength(metadata),
      relations: { ...info.relations, wheel: facts, digests },
    }
  },
}

export function wheelInfo(metadata: string): PackageInfo {
  const fields = headerFields(metadata)
  const field = (name: string): string | undefined => fields.get(name)?.[0]
  // `License` can hold a licence's whole text.
  const license = (field('license-expression') ?? field('license'))?.split(/\r?\n/, 1)[0]
  const homepage = fields.get('project-url')?.find((link) => /^home-?page,/i.test(link))
  return {
    format: 'wheel',
    name: normalisedName(required(field('name'), 'Name', 'METADATA')),
    version: required(field('version'), 'Version', 'METADATA'),
    manifest: {
      summary: field('summary') ?? null,
      homepage: field('home-page') ?? homepage?.replace(/^[^,]*, */, '') ?? null,
      licenses: license ? [license] : [],
      dependencies: fields.get('requires-dist') ?? [],
    },
  }
}
