// Where the loaders look, and for what: tensile_host.cpp of rocBLAS, hipBLASLt and hipSPARSELt, and TensileLite's
// MasterSolutionLibrary.hpp.
import { basename } from 'node:path'
import { distinct } from '../../../collections'
import { derived } from '../../../memo'
import type { Member } from '../../binaries'
import { holdersOf, linksOf, locate, parentOf, realPath } from '../../installing/file-system'
import { gathered, systemIn, type Stack } from '../../stack'
import { filesMatching, homesOf } from './surroundings'

export interface TensileFile {
  path: string
  folder: string
  /** The loader opens an `index` first, which leads to `shard`s, whose kernels are in `code`. A `mapping` numbers them. */
  role: 'index' | 'mapping' | 'shard' | 'code'
  /** Null where its name has none, so that it serves all. */
  processor: string | null
}

const NAME = /(^|\/)(Tensile(Lite)?Library|Kernels\.so)[^/]*\.(dat|yaml|co|hsaco)(\.\w+)?$/
const PROCESSOR = /gfx(\d+(-\d+)?-generic|\d[0-9a-f]{2,3}(-strict)?)/

function roleOf(name: string): TensileFile['role'] {
  if (/\.(co|hsaco)(\.\w+)?$/.test(name)) return 'code'
  if (name.startsWith('TensileLiteLibrary')) return 'mapping'
  return /^TensileLibrary(_lazy)?(_gfx[^_]+)?\./.test(name) ? 'index' : 'shard'
}

const tensilePaths = filesMatching(NAME)

function tensileFile(path: string): TensileFile {
  return {
    path,
    folder: parentOf(path),
    role: roleOf(basename(path)),
    processor: PROCESSOR.exec(basename(path))?.[0] ?? null,
  }
}

export const tensileFilesIn = derived((stack: Stack): TensileFile[] => distinct(tensilePaths(stack)).map(tensileFile))

const deletedPaths = gathered((_, { installation }) => installation?.kernelData?.deleted ?? [])

/**
 * The index that serves all processors is too large to read, and not every processor has a tuned code file. In an image,
 * the package's records tell that one had.
 */
export function deletedCodeOf(stack: Stack, index: TensileFile, processor: string | null): string[] {
  return deletedPaths(stack)
    .filter((path) => NAME.test(path))
    .map(tensileFile)
    .flatMap((file) => (file.folder === index.folder && file.processor === processor ? basename(file.path) : []))
}

/** The linker stores a string that ends another only once, so each tail of a folder's name may be one too. */
function tailsOf(path: string): string[] {
  const steps = path.split('/')
  return steps.map((_, index) => steps.slice(index).join('/')).filter((tail) => /(^|\/)library\/?$/.test(tail))
}

export function namesFolders(names: string[]): boolean {
  return names.some((name) => tailsOf(name).length > 0)
}

/** A loader looks nowhere else once its variable is set. */
function folderFromImage(stack: Stack, names: string[]): string | undefined {
  const variable = Object.entries(systemIn(stack)?.environment ?? {}).find(([name]) => names.includes(name))
  return variable?.[1]
}

/** The folders in which a library looks for its data, the usual one first. `names` are its strings. */
export function dataFoldersOf(stack: Stack, member: Member, names: string[]): string[] {
  const { component, build } = member
  const given = folderFromImage(stack, names)
  if (given) return [realPath(stack, given) ?? given]
  const named = names.flatMap((name) =>
    name.includes('Library') ? name.replace(/\/?Tensile(Lite)?Library.*/, '') : name,
  )
  // A loader that joins its path from single words shows none, and is taken to try every place that upstream ever did.
  const usual = namesFolders(named) ? [] : [`../${component}/library`, '../Tensile/library', '../../Tensile/library']
  const relative = [`${component}/library`, 'library', ...usual, ...named.flatMap(tailsOf)]
  const absolute = named.filter((name) => /^\/./.test(name)).map((name) => locate(stack, name, build))
  const folders = [
    ...homesOf(stack, member).flatMap((home) => relative.map((path) => `${home}/${path}`)),
    ...absolute.flatMap((path) => [path, `${path}/library`]),
  ]
  return distinct(folders.flatMap((path) => realPath(stack, path) ?? []))
}

const processorLinks = gathered((_, build) =>
  linksOf(build).flatMap(({ path }) => (basename(path).startsWith('gfx') ? path : [])),
)

/** The files in some folders, and in their subfolders that are named after a processor. */
export function tensileFilesBelow(stack: Stack, folders: string[]): TensileFile[] {
  const isSubfolder = (path: string): boolean => basename(path).startsWith('gfx') && folders.includes(parentOf(path))
  const linked = processorLinks(stack)
    .filter(isSubfolder)
    .map((path) => realPath(stack, path))
  return tensileFilesIn(stack).filter(
    ({ folder }) => folders.includes(folder) || isSubfolder(folder) || linked.includes(folder),
  )
}

/** A file's name without its endings and its mode. */
function stemOf({ path }: TensileFile): string {
  return basename(path).replace(/([:-](xnack|sramecc)[+-])*\.(dat|yaml|co|hsaco)(\.\w+)?$/, '')
}

/**
 * Each shard that an index names needs its data file, and a code file of the same name. A shard that all processors
 * fall back on has one code file for each, of which one must be among `serving`.
 */
export function absentShards(stack: Stack, index: TensileFile, found: TensileFile[], serving: TensileFile[]): string[] {
  const path = realPath(stack, index.path) ?? index.path
  const shards = holdersOf(stack, path).flatMap(
    ({ build }) => build.installation?.kernelData?.indexes?.find((each) => each.path === path)?.shards ?? [],
  )
  if (shards.length === 0) return []
  const stems = (files: TensileFile[], role: TensileFile['role']): string[] =>
    files.filter((file) => file.role === role).map(stemOf)
  const data = new Set(stems(found, 'shard'))
  const fallbacks = stems(serving, 'code').map((stem) => stem.replace(/_gfx[^_]+$/, ''))
  const code = new Set([...stems(found, 'code'), ...fallbacks])
  return distinct(shards).flatMap((shard) =>
    !data.has(shard) ? `${shard}.dat` : code.has(shard) ? [] : `the code of ${shard}`,
  )
}
