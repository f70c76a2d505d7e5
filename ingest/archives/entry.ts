import { posix } from 'node:path'
import type { Reader } from '../bytes/reader'
import { ByteStream } from './byte-stream'

/** A name is empty, and a number null, where the archive gives none. */
export interface Owner {
  user: string
  group: string
  uid: number | null
  gid: number | null
}

/** `content` can be read once, and only until the next entry is asked for. */
export interface FileEntry {
  kind: 'file'
  path: string
  size: number
  /** Its bytes in an archive that compresses each file by itself. */
  packedSize?: number
  /** The size of the file, where `content` only stands in for it. */
  trueSize?: number
  /** Absent where the archive keeps no modes. */
  mode?: number
  owner?: Owner
  content: AsyncIterable<Buffer>
  /** Set where the file is in no archive, and so needs no temporary copy. */
  onDisk?: Reader
}

/** A symbolic or hard link. `target` is a path in the package, like `path`. */
export interface LinkEntry {
  kind: 'link'
  path: string
  target: string
  /** A symbolic link's own text. */
  text?: string
}

/** Folders and devices are given too, so that every entry counts toward the limit. Of these, only a folder has a mode. */
export type Entry =
  FileEntry | LinkEntry | { kind: 'other'; mode?: number; owner?: Owner; isFolder?: boolean; path: string }

/** Paths are only labels: nothing is ever written to one. */
export function entryPath(path: string): string {
  return posix.resolve('/', path).slice(1)
}

export function symbolicLink(path: string, target: string): LinkEntry {
  return { kind: 'link', path, target: posix.resolve('/', posix.dirname(path), target).slice(1), text: target }
}

export function entryOnDisk(path: string, file: Reader, mode?: number): FileEntry {
  return { kind: 'file', path, mode, size: file.size, content: file.chunks(), onDisk: file }
}

export async function bytesOf({ content, size, path }: FileEntry): Promise<Buffer> {
  const stream = new ByteStream(content)
  try {
    const bytes = await stream.read(size, path)
    await stream.finish()
    return bytes
  } finally {
    await stream.close()
  }
}

export async function textOf(entry: FileEntry): Promise<string> {
  return new TextDecoder().decode(await bytesOf(entry))
}
