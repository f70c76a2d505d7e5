import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { Budget } from '../limits'
import { Fields } from '../bytes/fields'
import { hasMagic, type Reader } from '../bytes/reader'
import { targetOfId } from './target-ids'

const MAGIC = '__CLANG_OFFLOAD_BUNDLE__'
const LLVM_BITCODE = 'BC\xc0\xde'
const LONGEST_ID = 1024

export interface Bundle {
  /** The entries with code that an AMD GPU can load: not the host's, and not bitcode that is still to be linked. */
  entries: { target: string; bytes: Reader }[]
  size: number
  /** Of all entries, without the padding between them. */
  contentSize: number
}

export function isBundle(head: Buffer): boolean {
  return hasMagic(head, MAGIC)
}

/** The layout is in LLVM's ClangOffloadBundler.rst, "Bundled Binary File Layout". `rest` may go on past the bundle. */
export function readBundle(rest: Reader, budget: Budget): Bundle {
  const header = rest.peek(0, MAGIC.length + 8)
  if (!isBundle(header)) throw new InputError('corrupt: not an offload bundle')
  const count = new Fields(header, 'a bundle').seek(MAGIC.length).u64('entry count')
  const entries: Bundle['entries'] = []
  let position = header.length
  let size = header.length
  let contentSize = 0
  for (let index = 0; index < count; index++) {
    const fields = new Fields(rest.peek(position, 24), 'a bundle entry')
    const offset = fields.u64('offset')
    const length = fields.u64('size')
    const idLength = fields.u64('ID length')
    if (idLength === 0 || idLength > LONGEST_ID)
      throw new InputError(`corrupt: a bundle entry's ID has ${idLength} bytes`)
    budget.spend('entries')
    const target = targetOfId(rest.read(position + 24, idLength, "a bundle entry's ID").toString('latin1'))
    position += 24 + idLength
    const bytes = rest.slice(offset, length, `the bundle entry for ${target ?? 'the host'}`)
    size = Math.max(size, position, offset + length)
    contentSize += length
    if (target && !hasMagic(bytes.peek(0, 4), LLVM_BITCODE)) entries.push({ target, bytes })
  }
  if (sum(entries, ({ bytes }) => bytes.size) > size) throw new InputError("corrupt: a bundle's entries overlap")
  return { entries, size, contentSize }
}
