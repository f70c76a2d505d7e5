import { InputError } from '../../errors'
import type { Build } from '../../facts'
import { parsePisiXml } from './pisi-xml'

export const PSPEC = 'pspec_x86_64.xml'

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
  const texts = parsePisiXml(lines.join('\n'))
  const [name] = texts('Source/Name')
  const [version] = texts('History/Update/Version')
  const [release = ''] = texts('History/Update/@_release')
  if (!name) throw new InputError('has no PISI/Source/Name element')
  if (!version || !/^\d{1,9}$/.test(release)) throw new InputError('has no History/Update with a release and a version')
  return {
    name,
    version,
    release: Number(release),
    subpackages: texts('Package/Name'),
    dependencies: texts('Package/RuntimeDependencies/Dependency'),
    paths: texts('Package/Files/Path').map((path) => path.replace(/^\//, '')),
  }
}

/** The paths that a reported package's pspec lists. The pspec of another release is no witness of them. */
export function pspecPaths({ documents, manifest }: Build): string[] | null {
  const text = documents.count > 0 && documents.items().find(({ name }) => name === PSPEC)?.text
  const pspec = text ? parsePspec([text]) : null
  return pspec?.release === manifest.releaseNumber ? pspec.paths : null
}
