import { distinct } from '@/lib/collections'
import { processorOf, sortedTargets } from '@/lib/rocm/targets'
import { type Bundle, isBundle, readBundle } from './bundle'
import type { CodeImage } from './code-object'
import { isCompressedBundle, readCompressedBundle } from './compressed-bundle'
import type { Damage } from './damage'
import { alignUp, type Reader } from '../bytes/reader'
import type { Workspace } from './workspace'

const BUNDLE_ALIGNMENT = 4096

export interface FoundBundle {
  targets: string[]
  images: CodeImage[]
}

export function startsBundle(head: Buffer): boolean {
  return isBundle(head) || isCompressedBundle(head)
}

/** Each bundle of a `.hip_fatbin` section or a side file. After a damaged one, reading goes on at the next. */
export async function* bundlesOf(code: Reader, workspace: Workspace, damage: Damage): AsyncGenerator<FoundBundle> {
  for (let offset = skipPadding(code, 0); offset < code.size;) {
    workspace.budget.spend('entries')
    const rest = code.from(offset, 'a bundle')
    const bundle = await damage.tolerate(`the bundle at byte ${offset}`, () => openBundle(rest, workspace))
    if (!bundle) {
      offset = nextBundle(code, offset + 1)
      continue
    }
    const { entries, size, contentSize, compressedBundleVersion } = bundle
    const isShare = distinct(entries.map(({ target }) => processorOf(target))).length > 1
    const stored = ({ size: plain }: Reader): CodeImage['stored'] =>
      compressedBundleVersion === null ? undefined : { bytes: Math.floor(size * (plain / contentSize)), isShare }
    yield {
      targets: sortedTargets(entries.map(({ target }) => target)),
      images: entries.map((entry) => ({ ...entry, compressedBundleVersion, stored: stored(entry.bytes) })),
    }
    offset = skipPadding(code, offset + size)
  }
}

async function openBundle(
  rest: Reader,
  workspace: Workspace,
): Promise<Bundle & Pick<CodeImage, 'compressedBundleVersion'>> {
  if (!isCompressedBundle(rest.peek(0, 4)))
    return { ...readBundle(rest, workspace.budget), compressedBundleVersion: null }
  const { version, size, unpack } = await readCompressedBundle(rest)
  return { ...readBundle(await unpack(workspace), workspace.budget), size, compressedBundleVersion: version }
}

function skipPadding(code: Reader, from: number): number {
  for (let offset = from; offset < code.size; offset += BUNDLE_ALIGNMENT) {
    const index = code.peek(offset, BUNDLE_ALIGNMENT).findIndex((byte) => byte !== 0)
    if (index >= 0) return offset + index
  }
  return code.size
}

function nextBundle(code: Reader, from: number): number {
  let offset = alignUp(from, BUNDLE_ALIGNMENT)
  while (offset < code.size && !startsBundle(code.peek(offset, 32))) offset += BUNDLE_ALIGNMENT
  return offset
}
