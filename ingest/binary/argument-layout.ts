import { oncePer } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { MessagePack } from './messagepack'
import type { Workspace } from './workspace'

const ARGUMENT_KEYS = ['.offset', '.size', '.value_kind'] as const
const COMMON_KINDS = ['by_value', 'global_buffer'] as const
const REMEMBERED = { counts: 128, layouts: 16, bytes: 16 * 1024 }

/** The argument lists that were last met, by their number of arguments, newest first. */
const recentLists = oncePer<Workspace, { encoded: Buffer; layout: string }[][]>(() => [])

/**
 * Reads a kernel's `.args` as `Kernel.layout`. They are most of the metadata, and a library's kernels take few
 * different ones, so a list with the bytes of a recent one is not decoded again.
 */
export function readLayout(pack: MessagePack, workspace: Workspace): string {
  const count = pack.arraySize()
  const recent = count < REMEMBERED.counts ? (recentLists(workspace)[count] ??= []) : []
  const known = recent.find(({ encoded }) => pack.skipIfSame(encoded))
  if (known) return known.layout

  const start = pack.position
  const explicit: string[] = []
  for (let left = count; left > 0; left--) {
    const argument = readArgument(pack)
    if (argument !== null) explicit.push(argument)
  }
  const layout = workspace.intern(explicit.join(','))
  if (pack.position - start <= REMEMBERED.bytes) {
    recent.unshift({ encoded: Buffer.from(pack.bytes.subarray(start, pack.position)), layout })
    recent.splice(REMEMBERED.layouts)
  }
  return layout
}

/** Null for an argument that the compiler added. */
function readArgument(pack: MessagePack): string | null {
  let offset: number | undefined, size: number | undefined, kind: string | undefined
  for (let left = pack.mapSize(); left > 0; left--) {
    const key = pack.key(ARGUMENT_KEYS)
    if (key === '.offset') offset = pack.integer()
    else if (key === '.size') size = pack.integer()
    else if (key === '.value_kind') kind = readKind(pack)
    else pack.skip()
  }
  if (offset === undefined || size === undefined || kind === undefined) {
    throw new InputError('corrupt: the kernel metadata has an argument without an offset, a size or a kind')
  }
  return kind.startsWith('hidden_') ? null : `${offset}:${size}:${kind}`
}

function readKind(pack: MessagePack): string {
  const start = pack.position
  const common = pack.key(COMMON_KINDS)
  if (common) return common
  pack.position = start
  return pack.string()
}
