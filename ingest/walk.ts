import type { Dirent } from 'node:fs'
import { lstat, readdir, readlink, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import type { PassedOver } from '@/lib/release/inputs'
import type { Unreadable } from '@/lib/facts'
import { compareText } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { symbolicLink } from './archives/entry'
import { fileFormats, firstRecognising, folderFormats, packageNameOfFile } from './formats'
import { isHidden } from './formats/hidden'
import { binaryKindOf } from './formats/binary-files'
import type { Format, InputFile, InputFolder } from './formats/format'
import { tellsOfInstallation } from './formats/installation'
import { isNamedAsContainer } from './formats/package-names'
import { tensileData } from './formats/side-file-names'
import { Tree } from './formats/tree'
import { isOfThisMachine, packageBelow, whyItCouldBePackage } from './formats/unrecognised'
import { inputFile, inputFolder } from './formats/inputs'
import { isHeader } from '@/lib/facts/header-paths'
import { Budget, checkLimit, LimitError } from './limits'
import { inputFault } from './located'

export type Found =
  | { kind: 'file'; format: Format<InputFile>; input: InputFile }
  | { kind: 'folder'; format: Format<InputFolder>; input: InputFolder }
  | { kind: 'tree'; tree: Tree }
  | { kind: 'unreadable'; unreadable: Unreadable }
  | { kind: 'passed-over'; passedOver: PassedOver }

const NO_INPUT = 'it is no package, library, report or diff'

interface Walk {
  root: string
  realRoot: string
  tree: Tree
  budget: Budget
}

/** An account of all that is below a folder, in sorted order, and last the tree of its loose binaries. */
export async function* walk(root: string): AsyncGenerator<Found> {
  const tree = new Tree(root)
  yield* walkFolder(root, 0, { root, realRoot: await realpath(root), tree, budget: new Budget() })
  if (tree.holdsBinaries) yield { kind: 'tree', tree }
  else yield* tree.files.map((path) => passedOver(join(root, path), NO_INPUT))
}

async function* walkFolder(folder: string, depth: number, state: Walk): AsyncGenerator<Found> {
  checkLimit('folderDepth', depth)
  const all = (await readdir(folder, { withFileTypes: true })).sort((a, b) => compareText(a.name, b.name))
  state.budget.spend('entries', all.length)
  for (const { name } of all)
    if (isHidden(name) && name !== '.git') yield passedOver(join(folder, name), 'it is hidden')
  const entries = all.filter(({ name }) => !isHidden(name))
  if (entries.length === 0) state.tree.others.push(`${relative(state.root, folder)}/`)
  const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name)
  const format = await firstRecognising(folderFormats, inputFolder(folder, files))
  const isOwn = (name: string): boolean =>
    (format?.isImage === true || files.includes(name)) && (format?.holds?.(name) ?? false)
  if (format) {
    const input = inputFolder(folder, files.filter(isOwn))
    const isRocm = depth === 0 || ((await format.belongsToRocm?.(input)) ?? true)
    yield isRocm
      ? { kind: 'folder', format, input }
      : passedOver(folder, 'it describes a package that is no part of ROCm')
  }
  for (const entry of entries.filter(({ name }) => !isOwn(name))) {
    const path = join(folder, entry.name)
    try {
      yield* entry.isDirectory() ? walkFolder(path, depth + 1, state) : walkFile(path, entry, state)
    } catch (error) {
      if (error instanceof LimitError) throw error
      yield { kind: 'unreadable', unreadable: unreadableAt(path, inputFault(error)) }
    }
  }
}

async function* walkFile(path: string, entry: Dirent, state: Walk): AsyncGenerator<Found> {
  const { root, tree } = state
  const inTree = relative(root, path)
  if (entry.isSymbolicLink()) {
    const target = await readlink(path)
    const isInstalledHere = target.startsWith(resolve(root) + sep)
    tree.links.push(symbolicLink(inTree, isInstalledHere ? relative(resolve(dirname(path)), target) : target))
    if (isWalked(await realpath(path).catch(() => null), state)) return
  }
  const status = entry.isFile() ? entry : await stat(path).catch(() => null)
  if (!status?.isFile()) return yield await noFile(path, status)
  const input = await inputFile(path, entry.name, false)
  const format = await firstRecognising(fileFormats, input)
  if (format) return yield { kind: 'file', format, input }
  const isBinary = Boolean(binaryKindOf(inTree, input.head) ?? tensileData(inTree))
  if (isBinary || isHeader(inTree) || tellsOfInstallation(inTree, input.head)) {
    if (entry.isSymbolicLink()) {
      if (await namesPartOfTree(path, state)) return
      if (await isOfThisMachine(path)) return yield passedOver(path, "it is a link to one of this machine's own files")
      // The tree holds the file in the place of the link.
      tree.links.pop()
    }
    tree.files.push(inTree)
    tree.holdsBinaries ||= isBinary
    return
  }
  const doubt = await whyItCouldBePackage(input)
  if (doubt) throw new InputError(doubt)
  if (entry.isFile()) tree.others.push(inTree)
  yield passedOver(path, NO_INPUT)
}

/** A link can lead into a hidden folder, as those of git-annex do. */
function isWalked(realPath: string | null, { realRoot }: Walk): boolean {
  const below = realPath === null ? '..' : relative(realRoot, realPath)
  return below.split(sep)[0] !== '..' && !isHidden(below)
}

/** Whether a link names another link of the tree, or a file of an unpacked package by the path that it will have. */
async function namesPartOfTree(link: string, state: Walk): Promise<boolean> {
  const text = await readlink(link)
  const named = resolve(await realpath(dirname(link)), text)
  if (isWalked(join(await realpath(dirname(named)).catch(() => dirname(named)), basename(named)), state)) return true
  const installed = join(state.realRoot, text)
  const isOwn = text.startsWith('/') && installed !== join(state.realRoot, relative(state.root, link))
  return isOwn && (await lstat(installed).catch(() => null)) !== null
}

/** Links to folders are not followed, so that none can loop. */
async function noFile(path: string, status: { isDirectory(): boolean } | null): Promise<Found> {
  const held = status?.isDirectory() ? await packageBelow(path) : null
  if (held) throw new InputError(`a link to a folder that holds ${held}. Name that folder itself`)
  const what = !status ? 'a link that leads nowhere' : status.isDirectory() ? 'a link to a folder' : 'no regular file'
  if (isNamedAsContainer(path)) throw new InputError(`named as a package, but ${what}`)
  return passedOver(path, `it is ${what}`)
}

function passedOver(file: string, reason: string): Found {
  return { kind: 'passed-over', passedOver: { file, reason } }
}

export function unreadableAt(path: string, cause: string): Unreadable {
  return { name: packageNameOfFile(basename(path)), file: path, cause }
}

/** What a walk finds at one path below its root, or with null its tree. */
export async function foundAt(root: string, file: string | null): Promise<Found | null> {
  const path = join(root, file ?? '')
  if (file !== null && (await stat(path)).isFile()) {
    const input = await inputFile(path, basename(path), false)
    const format = await firstRecognising(fileFormats, input)
    return format && { kind: 'file', format, input }
  }
  for await (const found of walk(path)) if (found.kind === (file === null ? 'tree' : 'folder')) return found
  return null
}
