import { posix } from 'node:path'
import { includeName, includeRoot } from '@/lib/facts/header-paths'
import type { Declaration } from '@/lib/facts/declarations'
import { isDefined, qualifiedName, type AbiNode } from './abixml'

/** Where a build finds the headers of other packages: the system, a compiler, an installed ROCm and conda's prefixes. */
const INSTALLED =
  /(^|\/)(usr\/(local\/)?include|include\/c\+\+|sysroot|lib(64)?\/(clang|gcc)|conda-prefix|_(h|build)_env[^/]*)\/|^\/(usr\/lib|opt\/rocm[^/]*\/(include|lib|llvm))/
const STANDARD = /^(std|__gnu_cxx|__cxxabiv1)::/

/** The file is named as a program would include it, and with nothing of the folder that it was built in. */
export function originOf(node: AbiNode): Pick<Declaration, 'header' | 'line' | 'own'> {
  // In DWARF 5, clang numbers a unit's own source file 0, which abidw takes for no file.
  const path = node.attributes.filepath ? posix.normalize(node.attributes.filepath) : ''
  return {
    header: includeRoot(path) ? includeName(path) : posix.basename(path),
    ...(/^[1-9]\d{0,8}$/.test(node.attributes.line ?? '') && { line: Number(node.attributes.line) }),
    own: isDefined(node) && !INSTALLED.test(path) && !STANDARD.test(qualifiedName(node)),
  }
}
