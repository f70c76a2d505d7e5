import { realpath, stat } from 'node:fs/promises'
import { basename, join, relative } from 'node:path'
import { foundIn, mergedInputs, type Inputs } from '@/lib/release/inputs'
import type { Build } from '@/lib/facts'
import { isNamedAsStated } from '@/lib/ecosystems/wheel/file-name'
import { InputError } from '@/lib/errors'
import { fileFormats, firstRecognising } from './formats'
import { CHANGES_VERIFIED, isChanges, verifyChanges, withChangesOpened } from './formats/changes'
import type { Format, Input, ScanContext } from './formats/format'
import { fileSha256, inputFile } from './formats/inputs'
import { NoBinariesError } from './formats/package-format'
import { inputFault, located } from './located'
import { unreadableAt, walk, type Found } from './walk'

export interface ScanOptions {
  progress?(message: string): void
  /** The build of this name that a review patch applies to. */
  baseBuild?(name: string): Promise<Build | null>
  /** Asked before an input is read. If it answers, that build is used and nothing is scanned. */
  knownBuild?(id: string, format: string): Promise<Build | null>
  /** Given each build that is all that its input holds, so that `knownBuild` can answer with it later. */
  keepBuild?(build: Build, format: string): void
}

type Readable = Exclude<Found, { kind: 'unreadable' | 'passed-over' }>

/** Reads files and folders. A bad one is an `InputError`, while a bad package inside a folder is listed as unreadable. */
export async function scanPaths(paths: string[], options: ScanOptions = {}): Promise<Inputs> {
  const parts: Partial<Inputs>[] = []
  for (const path of await withChangesOpened(paths)) {
    const scan = async (): Promise<Partial<Inputs>> =>
      (await stat(path)).isDirectory() ? scanFolder(path, options) : scanNamedFile(path, basename(path), options)
    parts.push(await located(path, async () => withRealPaths(path, await scan())))
  }
  return mergedInputs(parts)
}

/** A saved scan names files of another place, and so its own path stands for theirs. */
async function withRealPaths(given: string, found: Partial<Inputs>): Promise<Partial<Inputs>> {
  const root = await realpath(given)
  const isFolder = (await stat(root)).isDirectory()
  const unreadable = found.unreadable?.map((each) => ({
    ...each,
    realPath: isFolder ? join(root, relative(given, each.realPath ?? each.file)) : root,
  }))
  return { ...found, unreadable }
}

/** Reads a download or an upload, whose real name is not that of its path. `sentWith` has the paths of the files that came with it, by name. */
export async function scanFile(
  path: string,
  name: string,
  options: ScanOptions = {},
  sentWith = new Map<string, string>(),
): Promise<Inputs> {
  if (isChanges(name)) {
    await located(name, () => verifyChanges(path, (listed) => sentWith.get(listed)))
    return mergedInputs([{ passedOver: [{ file: name, reason: CHANGES_VERIFIED }] }])
  }
  return mergedInputs([await located(name, () => scanNamedFile(path, name, options))])
}

async function scanNamedFile(path: string, name: string, options: ScanOptions): Promise<Partial<Inputs>> {
  if (!(await stat(path)).isFile()) throw new InputError('not a regular file')
  const input = await inputFile(path, name, true)
  if (input.head.length === 0) throw new InputError('the file is empty')
  const format = await firstRecognising(fileFormats, input)
  if (!format) throw new InputError('not a package, library, report or diff in a format that can be read')
  return foundIn(path.endsWith(name) ? path : name, await read({ kind: 'file', format, input }, options))
}

async function scanFolder(root: string, options: ScanOptions): Promise<Inputs> {
  const parts: Partial<Inputs>[] = []
  for await (const found of walk(root)) parts.push(await readFound(root, found, options))
  const contents = mergedInputs(parts)
  if (contents.builds.length + contents.rebuilds.length + contents.exportLists.length > 0) return contents
  const [first] = contents.unreadable
  if (first?.file === root) throw new InputError(first.cause)
  if (first) throw new InputError(`nothing in the folder can be read: ${first.file}: ${first.cause}`)
  throw new InputError('the folder holds no package, library, report or diff')
}

/** Reads one thing that a walk found. Its faults are its own, and leave the rest of the folder to be read. */
export async function readFound(root: string, found: Found, options: ScanOptions): Promise<Partial<Inputs>> {
  if (found.kind === 'unreadable') return { unreadable: [found.unreadable] }
  if (found.kind === 'passed-over') return { passedOver: [found.passedOver] }
  if (found.kind === 'tree') return foundIn(root, await read(found, options))
  const { path } = found.input
  try {
    const { unreadable = [], ...rest } = await read(found, options)
    return foundIn(path, { ...rest, unreadable: unreadable.map((each) => ({ ...each, realPath: path })) })
  } catch (error) {
    if (error instanceof NoBinariesError) return { passedOver: [{ file: path, reason: `it is ${error.message}` }] }
    return { unreadable: [unreadableAt(path, inputFault(error))] }
  }
}

async function read(found: Readable, options: ScanOptions): Promise<Partial<Inputs>> {
  const format = found.kind === 'tree' ? 'folder' : found.format.name
  const asked: string[] = []
  if (options.knownBuild && (found.kind === 'tree' || !found.format.isImage)) {
    for await (const id of possibleIds(found)) {
      const known = await options.knownBuild(id, format)
      // The bytes of a known wheel may have come under a name that pip refuses.
      const isRenamed =
        known && found.kind === 'file' && id !== (await found.input.hash()) && !isNamedAsStated(known, found.input.name)
      if (known && !isRenamed) return { builds: [known] }
      asked.push(id)
    }
  }
  const contents = await readAnew(found, options)
  const [build] = contents.builds ?? []
  const isAlone = Object.values(contents).flat().length === 1
  if (build && isAlone && asked.includes(build.id)) options.keepBuild?.(build, format)
  return contents
}

async function readAnew(found: Readable, options: ScanOptions): Promise<Partial<Inputs>> {
  const { name } = found.kind === 'tree' ? found.tree : found.input
  options.progress?.(`Scanning ${name}`)
  const context: ScanContext = {
    baseBuild: async (base) => (await options.baseBuild?.(base)) ?? null,
    progress: (message) => options.progress?.(`Scanning ${name}: ${message}`),
  }
  if (found.kind === 'tree') return found.tree.read(context.progress)
  const format: Format<Input> = found.format
  return format.read(found.input, context)
}

/** A file's build is stored under its plain SHA-256 if a manifest names it, and else under a hash that holds its name. */
async function* possibleIds(found: Readable): AsyncGenerator<string> {
  if (found.kind === 'file') yield await fileSha256(found.input)
  yield await (found.kind === 'tree' ? found.tree : found.input).hash()
}
