import { InputError, messageOf } from '@/lib/errors'
import { textOf } from '../archives/entry'
import { tarEntries } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { type PackageFormat, type PackageInfo, required } from './package-format'

export const eopkg: PackageFormat = {
  name: 'eopkg',
  recognises: ({ name, head }) => name.endsWith('.eopkg') || (isZip(head) && head.includes('install.tar.xz')),
  nameOfFile: (fileName) => /^(.+?)(-[^-]+-\d+-\d+-[^-]+)?\.eopkg$/.exec(fileName)?.[1],
  async unpack({ path }, visit) {
    let metadata: string | undefined
    let hasPayload = false
    for await (const member of zipEntries(path)) {
      if (member.kind !== 'file') continue
      if (member.path === 'metadata.xml') metadata = await textOf(member)
      if (member.path !== 'install.tar.xz') continue
      hasPayload = true
      for await (const entry of tarEntries(member.content)) await visit(entry)
    }
    if (metadata === undefined || !hasPayload)
      throw new InputError('not an eopkg: it lacks metadata.xml or install.tar.xz')
    return infoOf(await parseXml(metadata))
  },
}

async function parseXml(text: string): Promise<unknown> {
  const { XMLParser } = await import('fast-xml-parser')
  try {
    return new XMLParser({ ignoreAttributes: false, parseTagValue: false, alwaysCreateTextNode: true }).parse(
      text,
      true,
    )
  } catch (error) {
    throw new InputError(`metadata.xml is malformed (${messageOf(error)})`)
  }
}

/** The texts at a path such as `Source/Name/#text`, where any element may repeat. */
function textsAt(root: unknown, path: string): string[] {
  const childrenOf = (nodes: unknown[], name: string): unknown[] =>
    nodes.flatMap((node) => (node as Record<string, unknown>)[name] ?? [])
  return `PISI/${path}`.split('/').reduce(childrenOf, [root]).map(String)
}

function infoOf(root: unknown): PackageInfo {
  const texts = (path: string): string[] => textsAt(root, `${path}/#text`)
  const version = required(texts('Package/History/Update/Version')[0], 'version', 'metadata.xml')
  const release = required(textsAt(root, 'Package/History/Update/@_release')[0], 'release', 'metadata.xml')
  return {
    format: 'eopkg',
    name: required(texts('Package/Name')[0], 'name', 'metadata.xml'),
    version: `${version}-${release}`,
    architecture: texts('Package/Architecture')[0],
    manifest: {
      source: texts('Source/Name')[0] ?? null,
      summary: texts('Package/Summary')[0] ?? null,
      homepage: texts('Source/Homepage')[0] ?? null,
      licenses: texts('Package/License'),
      dependencies: texts('Package/RuntimeDependencies/Dependency'),
      releaseNumber: Number(release) || null,
    },
  }
}
