import { basename } from 'node:path'
import { policyFor } from '@/lib/policy'
import { isRocmName } from '@/lib/release/installing/places'
import { isSystemLibrary } from '@/lib/release/loading/origins'
import { componentNames, sonameStem } from '@/lib/rocm/components'

export const POLICY = policyFor(null)

/** It ends as the loader's names do, or in a build's own suffix, as `.so.6.3.42134-9a63ab0`. */
const LIBRARY_FILE = /^lib[^/]*\.so(\.\d+)*(\.\d+-[0-9a-f]+)?$/
const C_RUNTIME = /^(lib(c|m|mvec|dl|rt|pthread|util|resolv|atomic)\.so|ld-linux|ld64\.so)/

/** Going by its name alone, so that a folder of thousands of other libraries costs one listing. */
export function isRocmLibrary(path: string): boolean {
  const name = basename(path)
  return LIBRARY_FILE.test(name) && isRocmName(name, componentNames(POLICY.components))
}

/** Such a library holds no GPU code and leads to none, so it only has to be there. */
export function isLeaf(path: string): boolean {
  const name = basename(path)
  return C_RUNTIME.test(name) || isSystemLibrary(sonameStem(name))
}
