import { posix } from 'node:path'
import type { SideFile } from '@/lib/facts'
import { isKnownProcessor } from '@/lib/rocm/processors'
import { parseTarget, processorOf } from '@/lib/rocm/targets'

const TARGET = String.raw`gfx(?:\d+(?:-\d+)?-generic|\d[0-9a-f]{2,3}(?:-strict)?)(?:[:-](?:sramecc|xnack)[+-])*`
const TARGET_IN_NAME = new RegExp(`(?<![a-z0-9])${TARGET}(?![a-z0-9])`, 'gi')
const TENSILE_DATA = new RegExp(String.raw`^TensileLibrary(?:_(?:lazy_)?(${TARGET}))?\.(?:dat(?:\.zlib)?|yaml)$`)

export function isGpuObject(name: string): boolean {
  return /\.(hsaco|co)$/.test(name)
}

/** The target that a side file is named after, as in `Kernels.so-000-gfx90a-xnack+.hsaco`, or else its folder is. */
export function sideFileTarget(path: string): string | null {
  const inName = posix.basename(path).match(TARGET_IN_NAME)?.at(-1)
  return parseTarget(inName ?? posix.basename(posix.dirname(path)))
}

const GPU_DATA = /\.(hsaco|co|aks2|kpack|dat|yaml|k?db|fdb|(f?db|kdb)\.txt|model|json|csv|bin)(\.(zlib|bz2|gz))?$/

/**
 * The processor that a file of kernels or tuning data is named after. MIOpen adds the number of compute units to it, as
 * in `gfx90a68.db` and `gfx942130.HIP.fdb.txt`.
 */
export function dataFileProcessor(path: string): string | null {
  if (!path.includes('gfx') || !GPU_DATA.test(path)) return null
  const fused = /^gfx[\da-f]+/.exec(posix.basename(path))?.[0] ?? ''
  const isMiopens = /\.(k?db|fdb|model)\b/.test(posix.basename(path))
  const target = (isMiopens && [7, 6].map((end) => fused.slice(0, end)).find(isKnownProcessor)) || sideFileTarget(path)
  return target && processorOf(target)
}

/**
 * The data file that Tensile opens first, which serves one target or, in the older layout, names none and serves all.
 * Null for any other file, the shards that this one refers to included.
 */
export function tensileData(path: string): SideFile | null {
  const match = TENSILE_DATA.exec(posix.basename(path))
  const target = parseTarget(match?.[1] ?? '')
  return match && { path, kind: 'tensile-data', targets: target ? [target] : [] }
}
