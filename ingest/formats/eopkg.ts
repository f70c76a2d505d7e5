import { spelledRelation } from '@/lib/ecosystems/eopkg/relations'
import { InputError } from '@/lib/errors'
import { textOf } from '../archives/entry'
import { tarEntries } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { located } from '../located'
import type { PisiTexts } from '@/lib/ecosystems/eopkg/pisi-xml'
import { required, type PackageFormat, type PackageInfo } from './package-format'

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
    const { parsePisiXml } = await import('@/lib/ecosystems/eopkg/pisi-xml')
    return infoOf(await located('metadata.xml', async () => parsePisiXml(metadata)))
  },
}

function spelled(name: string, below: PisiTexts): string {
  return spelledRelation(name, (attribute) => below(`@_${attribute}`)[0])
}

function infoOf(texts: PisiTexts): PackageInfo {
  const version = required(texts('Package/History/Update/Version')[0], 'version', 'metadata.xml')
  const release = required(texts('Package/History/Update/@_release')[0], 'release', 'metadata.xml')
  return {
    format: 'eopkg',
    name: required(texts('Package/Name')[0], 'name', 'metadata.xml'),
    version: `${version}-${release}`,
    architecture: texts('Package/Architecture')[0],
    relations: {
      conflicts: texts('Package/Conflicts/Package', spelled),
      replaces: texts('Package/Replaces/Package', spelled),
    },
    manifest: {
      source: texts('Source/Name')[0] ?? null,
      summary: texts('Package/Summary')[0] ?? null,
      homepage: texts('Source/Homepage')[0] ?? null,
      licenses: texts('Package/License'),
      dependencies: [
        ...texts('Package/RuntimeDependencies/Dependency', spelled),
        ...texts('Package/RuntimeDependencies/AnyDependency', (_, below) => below('Dependency', spelled).join(' | ')),
      ],
      releaseNumber: Number(release) || null,
    },
  }
}
