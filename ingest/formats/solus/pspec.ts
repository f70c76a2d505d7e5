import { InputError } from '@/lib/errors'
import { parsePisiXml } from '../../text/pisi-xml'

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
