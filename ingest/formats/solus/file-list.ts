import { posix } from 'node:path'
import { groupBy } from '@/lib/collections'
import { hasLibraryName } from '../../binary/host-file'
import { isGpuObject } from '../side-file-names'
import type { Architecture } from './reports'

/** A report also lists programs that export symbols, such as `clang-17`. */
export function isSharedObject(name: string): boolean {
  return hasLibraryName(name) && !isGpuObject(name)
}

function unversioned(name: string): string {
  return name.replace(/\.so\..*/, '.so')
}

function isVersionOf(name: string, soname: string): boolean {
  return name === soname || name.startsWith(`${soname}.`)
}

/** The pspec's files of one architecture. It gives names only: no soname, and no word of which are symlinks. */
export class FileList {
  readonly paths: string[]
  private readonly byName: Map<string, [string, ...string[]]>
  /** The names of shared objects, grouped as `libamdhip64.so`. */
  private readonly families: Map<string, string[]>

  constructor(
    allPaths: string[],
    private readonly architecture: Architecture,
  ) {
    this.paths = allPaths.filter((path) => path.includes('/lib32/') === (architecture.name === 'i386'))
    this.byName = groupBy(this.paths, (path) => posix.basename(path))
    this.families = groupBy([...this.byName.keys()].filter(isSharedObject), unversioned)
  }

  pathOf(name: string): string | null {
    return this.byName.get(name)?.[0] ?? null
  }

  /** Those of a report's libraries and GPU objects that the package cannot hold. */
  lacks(elfFiles: string[]): string[] {
    const listedFamilies = new Set(elfFiles.map(unversioned))
    // A plug-in's soname need not be like its file's name, so any file that nothing accounts for may be it.
    const hasOtherObjects = [...this.families.keys()].some((family) => !listedFamilies.has(family))
    return elfFiles.filter((name) => {
      if (!isSharedObject(name)) return isGpuObject(name) && !this.byName.has(name)
      const family = this.families.get(unversioned(name))
      if (!family) return !hasOtherObjects
      const versions = family.filter((file) => file !== unversioned(name))
      return versions.length > 0 && !versions.some((file) => isVersionOf(file, name))
    })
  }

  /** The likely sonames of system libraries that a report omits: of the names that lead to the file, the shortest. */
  sonamesBeyond(elfFiles: string[]): string[] {
    const listedFamilies = new Set(elfFiles.map(unversioned))
    return [...this.families].flatMap(([family, names]) => {
      const versions = names
        .filter((name) => /\.so(\.\d+)+$/.test(name) && this.pathOf(name) === `${this.architecture.folder}/${name}`)
        .sort((a, b) => a.length - b.length)
      const file = versions.at(-1)
      return file && !listedFamilies.has(family) ? (versions.find((name) => isVersionOf(file, name)) ?? []) : []
    })
  }

  /** The other names of a library, but for those of a second version that the package also holds. */
  linksTo(soname: string, allSonames: string[]): string[] {
    if (!this.byName.has(soname)) return []
    const others = allSonames.filter((other) => !isVersionOf(soname, other))
    return (this.families.get(unversioned(soname)) ?? []).filter(
      (name) => name !== soname && !allSonames.includes(name) && !others.some((other) => isVersionOf(name, other)),
    )
  }
}
