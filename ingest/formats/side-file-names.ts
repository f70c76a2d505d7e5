import { posix } from 'node:path'
import { parseTarget } from '@/lib/abi/targets'

const TARGET = String.raw`gfx(?:\d+(?:-\d+)?-generic|\d[0-9a-f]{2,3})(?:[:-](?:sramecc|xnack)[+-])*`
const TARGET_IN_NAME = new RegExp(`(?<![a-z0-9])${TARGET}(?![a-z0-9])`, 'gi')
const TENSILE_DATA = new RegExp(String.raw`^TensileLibrary_(?:lazy_)?(${TARGET})\.dat(?:\.zlib)?$`)

/** The target that a side file is named after, as in `Kernels.so-000-gfx90a-xnack+.hsaco`, or else its folder is. */
export function sideFileTarget(path: string): string | null {
  const inName = posix.basename(path).match(TARGET_IN_NAME)?.at(-1)
  return parseTarget(inName ?? posix.basename(posix.dirname(path)))
}

/** The target of the `.dat` file that Tensile opens first for a GPU. Null for the shards that this file refers to. */
export function tensileDataTarget(path: string): string | null {
  const [, target] = TENSILE_DATA.exec(posix.basename(path)) ?? []
  return target ? parseTarget(target) : null
}
