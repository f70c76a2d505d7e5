import type { HunkLine } from '@/ingest/text/hunks'
import { parseTarget } from '@/lib/rocm/targets'

/** The lines of a `strings` diff by target. The key null holds those outside every target's code. */
export type Parts = Map<string | null, HunkLine[]>

/** MessagePack's length byte may be printable. A bundle's entry IDs have a longer prefix, and open nothing. */
const MARKER = /^.?amdgcn-amd-amdhsa--(\S+)$/
const KERNEL_METADATA =
  /^(amdhsa\.kernels|\.(args|name|symbol|value_kind|[asv]gpr_(spill_)?count|\w+_segment_\w+|wavefront_size)\b)/
/** lld puts this name last in a code object's last section. */
const END_OF_OBJECT = '_DYNAMIC'
const HOST_ONLY =
  /^(__CLANG_OFFLOAD_BUNDLE__|GCC: \(|\.hip_fatbin|\.gnu_debuglink|\.note\.gnu\.|__hip_(gpubin|module)_)|__device_stub__|\.debug$/

export function markedTarget(text: string): string | null {
  return parseTarget(MARKER.exec(text)?.[1] ?? '')
}

/**
 * A code object's strings are its kernels' metadata, then the marker that names its target, then its symbols.
 * So a line belongs to the marker before it, but from the end of an object or the start of metadata, to the next one.
 * `last` is the part in which the diff ends.
 */
export function splitByTarget(lines: HunkLine[], fileTarget: string | null): { parts: Parts; last: string | null } {
  const parts: Parts = new Map()
  let owner = fileTarget
  let waiting: HunkLine[] | null = null
  const give = (given: HunkLine[]): void => {
    const part = parts.get(owner) ?? []
    for (const line of given) part.push(line)
    parts.set(owner, part)
  }
  const settleOn = (target: string | null): void => {
    owner = target
    give(waiting ?? [])
    waiting = null
  }

  for (const line of lines) {
    const target = markedTarget(line.text)
    if (target) settleOn(target)
    else if (HOST_ONLY.test(line.text)) settleOn(fileTarget)
    else if (KERNEL_METADATA.test(line.text) && line.sign === ' ') waiting ??= []
    if (waiting) waiting.push(line)
    else give([line])
    if (line.text === END_OF_OBJECT && owner !== null) waiting ??= []
  }
  if (waiting) settleOn(fileTarget)
  return { parts, last: owner }
}
