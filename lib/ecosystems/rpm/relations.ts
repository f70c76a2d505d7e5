import type { Relations, Runtime } from '../ecosystem'

/** rpmbuild requires each symbol version that a binary uses, as in `libc.so.6(GLIBC_2.38)(64bit)`. */
const SYMBOL_VERSION: Record<Runtime, RegExp> = {
  glibc: /^[\w.-]+\((GLIBC_[\d.]+)\)/,
  'libstdc++': /^libstdc\+\+\.so\.6\((\w+_[\d.]+)\)/,
}

/** A relation is a name such as `liba.so.1()(64bit)`, or a rich one such as `(a or b)`. */
function namesIn(relation: string): string[] {
  return relation.startsWith('(') ? relation.split(/[\s()]+/) : [relation]
}

export const relations: Relations = {
  namesIn,
  plainNamesIn: (relation) => namesIn(relation).map((name) => name.replace(/\(.*/, '')),
  // An RPM header keeps the versions apart from the names, and only the names are read.
  pinnedBy: () => null,
  floorOf(relation, runtime) {
    const symbolVersion = SYMBOL_VERSION[runtime].exec(relation)?.[1]
    return symbolVersion ? { symbolVersion } : null
  },
}
