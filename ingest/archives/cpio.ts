import { once } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { alignUp } from '../bytes/reader'
import { Budget } from '../limits'
import { ByteStream } from './byte-stream'
import { unpacked } from './decompress'
import { type Entry, entryPath, type Owner, symbolicLink } from './entry'
import type { RpmHeader } from './rpm-header'

export const FILE_TYPE_BITS = 0o170000
const REGULAR_FILE = 0o100000
export const FOLDER = 0o040000
const SYMBOLIC_LINK = 0o120000
export const RPMFILE_GHOST = 64

interface Member {
  path: string
  mode: number
  /** Of the hard links to one file, only the last has a size and content. */
  size: number
  inode: number
  isHardLinked: boolean
}

/** An RPM's payload: cpio(5)'s "new ASCII" format, or RPM's own variant for files over 4 GiB. */
export async function* cpioEntries(chunks: AsyncIterable<Buffer>, header: RpmHeader): AsyncGenerator<Entry> {
  const stream = new ByteStream(unpacked(chunks))
  const budget = new Budget()
  const listed = once(() => listedMembers(header))
  const owners = ownersIn(header)
  const awaitingContent = new Map<number, string[]>()
  try {
    for (let member = await nextMember(stream, listed); member; member = await nextMember(stream, listed)) {
      const { path, mode, size, inode } = member
      const type = mode & FILE_TYPE_BITS
      const end = alignUp(stream.position + size, 4)
      budget.spend('entries')
      budget.spend('nameBytes', path.length)
      budget.spend('unpackedBytes', size)
      if (type === SYMBOLIC_LINK) {
        yield symbolicLink(path, (await stream.read(size, path)).toString())
      } else if (type !== REGULAR_FILE) {
        yield { kind: 'other', path, ...(type === FOLDER && { mode, owner: owners.get(path) }) }
      } else if (member.isHardLinked && size === 0) {
        const paths = awaitingContent.get(inode) ?? []
        paths.push(path)
        awaitingContent.set(inode, paths)
      } else {
        yield { kind: 'file', path, size, mode, owner: owners.get(path), content: stream.take(size, path) }
        for (const link of awaitingContent.get(inode) ?? []) yield { kind: 'link', path: link, target: path }
        awaitingContent.delete(inode)
      }
      await stream.skipTo(end, path)
    }
    await stream.finish()
  } finally {
    await stream.close()
  }
}

/** rpm goes by the names in its header, and ignores the numbers in the payload. Root's paths are left out. */
function ownersIn(header: RpmHeader): Map<string, Owner> {
  const users = header.strings('fileUsers')
  const groups = header.strings('fileGroups')
  const folders = header.strings('dirNames')
  const folderIndexes = header.numbers('dirIndexes')
  const budget = new Budget()
  const owners = new Map<string, Owner>()
  for (const [index, name] of header.strings('baseNames').entries()) {
    const user = users[index] ?? 'root'
    const group = groups[index] ?? 'root'
    const folder = folders[folderIndexes[index] ?? -1] ?? ''
    if (user === 'root' && group === 'root') continue
    budget.spend('nameBytes', folder.length + name.length)
    owners.set(entryPath(folder + name), { user, group, uid: null, gid: null })
  }
  return owners
}

/** Null at the end of the archive. */
async function nextMember(stream: ByteStream, listed: () => Member[]): Promise<Member | null> {
  const text = async (length: number): Promise<string> => (await stream.read(length, 'a cpio header')).toString()
  const magic = await text(6)
  if (!['070701', '070702', '07070X'].includes(magic))
    throw new InputError('corrupt: the payload is not a cpio archive')
  const digits = await text(magic === '07070X' ? 8 : 104)
  if (!/^[0-9a-f]+$/i.test(digits)) throw new InputError('corrupt: a cpio header is malformed')
  const field = (index: number): number => parseInt(digits.slice(8 * index, 8 * index + 8), 16)
  const name = magic === '07070X' ? null : (await text(field(11))).slice(0, -1)
  await stream.skipTo(alignUp(stream.position, 4), 'a cpio header')
  if (name === 'TRAILER!!!') return null
  if (name !== null) {
    return { path: entryPath(name), inode: field(0), mode: field(1), isHardLinked: field(4) > 1, size: field(6) }
  }
  const member = listed()[field(0)]
  if (!member) throw new InputError('corrupt: the payload holds a file that the RPM header does not list')
  return member
}

/** In the variant for large files, a member's header is only an index into these lists. */
function listedMembers(header: RpmHeader): Member[] {
  const folders = header.strings('dirNames')
  const folderIndexes = header.numbers('dirIndexes')
  const modes = header.numbers('fileModes')
  const sizes = header.numbers('longFileSizes')
  const inodes = header.numbers('fileInodes')
  const flags = header.numbers('fileFlags')
  const lastLinks = new Map<number, number>()
  for (const [index, inode] of inodes.entries()) {
    if (((flags[index] ?? 0) & RPMFILE_GHOST) === 0) lastLinks.set(inode, index)
  }
  const budget = new Budget()
  return header.strings('baseNames').map((name, index) => {
    const folder = folders[folderIndexes[index] ?? -1]
    const mode = modes[index]
    const size = sizes[index]
    const inode = inodes[index]
    if (folder === undefined || mode === undefined || size === undefined || inode === undefined) {
      throw new InputError("corrupt: the RPM header's lists of files differ in length")
    }
    budget.spend('nameBytes', folder.length + name.length)
    const type = mode & FILE_TYPE_BITS
    const isHardLinked = type === REGULAR_FILE && lastLinks.get(inode) !== index
    const hasContent = type === SYMBOLIC_LINK || (type === REGULAR_FILE && !isHardLinked)
    return { path: entryPath(folder + name), mode, size: hasContent ? size : 0, inode, isHardLinked }
  })
}
