// Which libraries are there for any program, and which only for their own package.
import { placementOf } from '../../ecosystems'
import { binaryName, type Build, type Library } from '../../facts'
import { isHashedSoname, packageComponent, type ComponentNames } from '../../rocm/components'
import { componentOf } from '../attribution'
import type { Member } from '../binaries'
import { parentOf } from '../installing/file-system'
import { isLibraryFolder } from '../installing/places'
import type { Stack } from '../stack'
import { isLinkedTo } from './dependencies'
import { isDefaultFolder, onLoaderPath } from './loader'
import { isSystemLibrary } from './origins'

const ROCM_LIBRARY_FOLDER = /^opt\/rocm[^/]*(\/core[^/]*)?\/lib(64)?$/
const BELOW_LIBRARY_FOLDER = /(^|\/)lib(32|64)?\/|\.libs$/

/** Whether a package keeps a library in a folder of its own, as far as that package alone tells. */
export function liesInPrivate(build: Build, library: Library): boolean {
  const folder = parentOf(library.path)
  if (!build.installation || folder === '') return false
  if (placementOf(build).root === 'anywhere')
    return isHashedSoname(binaryName(library)) || (!isLibraryFolder(folder) && BELOW_LIBRARY_FOLDER.test(folder))
  const isConfigured = build.installation.libraryFolders.some((each) => each.replace(/\/$/, '') === `/${folder}`)
  return !isDefaultFolder(folder) && !ROCM_LIBRARY_FOLDER.test(folder) && !isConfigured
}

/** A project's own library stays its own wherever its package puts it. */
export function isPrivateCopy(build: Build, library: Library, names: ComponentNames): boolean {
  const project = componentOf({ ...build, source: build.manifest.source }, names)
  return liesInPrivate(build, library) && packageComponent(binaryName(library), null, names) !== project
}

/** Whether programs outside the release can be linked to a library: it is no plug-in, and no copy of the system's. */
export function isPublic(stack: Stack, library: Member): boolean {
  const { build, file, name, stem } = library
  if (!library.isLibrary || isSystemLibrary(stem) || isHashedSoname(name)) return false
  if (!/\.so\.\d/.test(name) && !isLinkedTo(stack, library)) return false
  return !liesInPrivate(build, file) || onLoaderPath(stack, library).includes(library)
}
