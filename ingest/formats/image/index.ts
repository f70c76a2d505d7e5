import { readdir, readFile, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { InputError } from '@/lib/errors'
import { compressionOf } from '../../archives/decompress'
import { isTar, tarEntries } from '../../archives/tar'
import { withFileReader } from '../../bytes/reader'
import type { Format, InputFile, InputFolder } from '../format'
import { isAppleDouble } from '../hidden'
import { inputFile } from '../inputs'
import type { AppliedImage } from './layouts'

/** The members that only an image has, and those that it shares with other archives. */
const OF_IMAGE =
  /^(oci-layout|blobs\/sha\d+\/[\da-f]+|(sha256:)?[\da-f]{64}(\.json|\.tar(\.\w+)?|\/(layer\.tar|json|VERSION))?)$/
const UNDECIDED = /^(index\.json|manifest\.json|repositories)$/
const ARCHIVE = /\.(tar(\.\w+)?|t[gx]z|oci)$/
/** What `docker save` writes into manifest.json. */
const SAVED = /^\s*\[\s*\{.*"Layers"\s*:/s
const LARGEST_SAVED = 2 ** 20

async function isImageArchive({ path, name, named, head }: InputFile): Promise<boolean> {
  if (!(named || ARCHIVE.test(name)) || !(isTar(head) || compressionOf(head))) return false
  try {
    return await withFileReader(path, async (file) => {
      for await (const { kind, path: member } of tarEntries(file.chunks()))
        if (kind !== 'other' && !UNDECIDED.test(member) && !isAppleDouble(member)) return OF_IMAGE.test(member)
      return false
    })
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

async function isImageFolder(path: string, files: string[]): Promise<boolean> {
  if (files.includes('oci-layout')) return true
  if (!files.includes('manifest.json')) return false
  const manifest = join(path, 'manifest.json')
  return (await stat(manifest)).size <= LARGEST_SAVED && SAVED.test(await readFile(manifest, 'utf8'))
}

/** These load zod, which a scan of packages does without. */
async function readAt(path: string, isFolder: boolean, progress: (message: string) => void): Promise<AppliedImage> {
  const { readArchive, readFolder } = await import('./layouts')
  return (isFolder ? readFolder : readArchive)(path, progress)
}

export const imageArchive: Format<InputFile> = {
  name: 'image',
  recognises: isImageArchive,
  isImage: true,
  read: async ({ path, name }, { progress }) =>
    (await import('./builds')).buildsOf(await readAt(path, false, progress), name),
}

export const imageFolder: Format<InputFolder> = {
  name: 'image',
  recognises: ({ path, files }) => isImageFolder(path, files),
  holds: (name) => name === 'blobs' || OF_IMAGE.test(name) || UNDECIDED.test(name),
  isImage: true,
  read: async ({ path, name }, { progress }) =>
    (await import('./builds')).buildsOf(await readAt(path, true, progress), name),
}

/** For the doctor. Null for what is no image. */
export async function imageAtPath(path: string, progress: (message: string) => void): Promise<AppliedImage | null> {
  const status = await stat(path)
  const isImage = status.isDirectory()
    ? await isImageFolder(path, await readdir(path))
    : status.isFile() && (await isImageArchive(await inputFile(path, basename(path), true)))
  return isImage ? readAt(path, status.isDirectory(), progress) : null
}
