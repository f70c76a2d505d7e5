// The paths that CMake refuses if they are absent: what `install(EXPORT)` writes, and `set_and_check`.
import { named, ROOT, settled, type Named } from '../references'

const PACKAGE_FILE = /(^|\/)cmake\/(.*\/)?[^/]*(config|targets|exports)[^/]*\.cmake$/i
const CHECKED_PROPERTY = /^(IMPORTED_LOCATION\w*|INTERFACE_(INCLUDE_DIRECTORIES|LINK_LIBRARIES))$/

/** The folder above `lib/cmake/x` or `share/x/cmake`, which a file for one configuration takes from its parent. */
export function usualPrefix(file: string): string {
  return `${ROOT}/${/^(?:(.*?)\/)??(?:lib(?:32|64)?|share|cmake)\/(?:[^/]+\/){0,3}[^/]+$/.exec(file)?.[1] ?? ''}`
}

/** Whether `find_package` may load a file by itself. A module runs only as its user calls it. */
export function isPackageFile(path: string): boolean {
  return PACKAGE_FILE.test(path)
}

export function pathsOf(command: string, words: string[], isSure: boolean): Named[] {
  const lists =
    command === 'set_and_check'
      ? words.slice(1, 2)
      : words.filter((_, at) => command.startsWith('set_') && CHECKED_PROPERTY.test(words[at - 1] ?? ''))
  return named(isSure ? 'cmake' : 'undecided', lists.flatMap((list) => list.split(';')).flatMap(settled))
}
