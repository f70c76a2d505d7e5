import { basename, posix } from 'node:path'
import { knownComponent } from '@/lib/rocm/components'
import { parentOf } from '@/lib/release/installing/file-system'
import { distinct } from '@/lib/collections'
import type { Binary, Build } from '@/lib/facts'
import { entryOnDisk, symbolicLink } from '@/ingest/archives/entry'
import { isCompressedBundle } from '@/ingest/binary/compressed-bundle'
import { tensileNames } from '@/ingest/binary/data-names'
import { readElfIfSound } from '@/ingest/binary/elf'
import { withFileReader } from '@/ingest/bytes/reader'
import { replay, withOutline } from '@/ingest/formats/image/image-file'
import { readPackage, type Visit } from '@/ingest/formats/package-format'
import { sideFileTarget } from '@/ingest/formats/side-file-names'
import type { Disk, Item } from '@/ingest/formats/system/disk'
import { isRocmLibrary } from './names'
import type { Environment } from './places'

const DATA_FILE = /^Tensile.*\.(dat|yaml)(\.\w+)?$|\.(hsaco|co|aks2|zip)$/
const DEEPEST_DATA = 5

/** Each file is a build of its own, so that two copies of a library never share their kernel data. */
async function buildOf(name: string, unpack: (visit: Visit) => Promise<void>): Promise<Build> {
  const read = async (visit: Visit): Promise<{ format: string; name: string; version: string }> => {
    await unpack(visit)
    return { format: 'installed', name, version: '' }
  }
  const { build } = await readPackage(read, () => undefined, { isOutline: true })
  return { ...build, id: name }
}

function visitFile({ host, path, stats }: Item, visit: Visit): Promise<void> {
  if (stats.inImage) return visit(...replay(path, withOutline(path, stats.inImage), true))
  return withFileReader(host, (file) => visit(entryOnDisk(path, file, stats.mode)))
}

async function tensileNamesOf({ host, stats: { inImage } }: Item): Promise<string[]> {
  if (inImage) return inImage.reading?.kernelData.loaders[0]?.names ?? []
  return withFileReader(host, async (file) => {
    const elf = readElfIfSound(file)
    return elf ? tensileNames(elf) : []
  })
}

/** A library or a program, with the kernel data that it loads. */
export async function readBinary(disk: Disk, item: Item, env: Environment): Promise<Build> {
  const names = isRocmLibrary(item.path) ? await tensileNamesOf(item) : []
  const variable = names.find((name) => name.endsWith('_TENSILE_LIBPATH') && env[name])
  const folders = variable ? [posix.resolve(env[variable] ?? '')] : dataFoldersOf(disk, item.path, names)
  const data = new Map(folders.flatMap((folder) => dataBelow(disk, folder)).map((each) => [each.path, each]))
  const read = await sampled([...data.values()])
  const build = await buildOf(basename(item.path), async (visit) => {
    for (const each of [item, ...read]) await visitFile(each, visit)
  })
  if (variable) build.installation?.kernelData?.variables.push(variable)
  if (read.length < data.size)
    build.unchecked.push(`Damage to most compressed kernel files of ${basename(item.path)}: one was read for each GPU.`)
  return build
}

/** Tensile has hundreds of compressed files for each target, which take a minute to unpack and tell nothing more. */
async function sampled(files: Item[]): Promise<Item[]> {
  const kinds = new Set<string>()
  const kept: Item[] = []
  for (const item of files) {
    const target = /\/TensileLibrary[^/]*\.co$/.test(item.path) ? sideFileTarget(item.path) : null
    const isCompressed =
      target &&
      !item.stats.inImage &&
      (await withFileReader(item.host, async (file) => isCompressedBundle(file.peek(0, 4))))
    const kind = isCompressed ? `${parentOf(item.path)} ${target} ${item.path.includes('fallback')}` : item.path
    if (!kinds.has(kind)) kept.push(item)
    kinds.add(kind)
  }
  return kept
}

/** Where its data may lie. Whether the library looks there is for the checks to say. */
function dataFoldersOf(disk: Disk, path: string, names: string[]): string[] {
  const component = isRocmLibrary(path) && knownComponent(basename(path))
  if (!component) return []
  const linked = [...disk.links.keys()].filter((link) => isRocmLibrary(link) && disk.find(link)?.path === path)
  const homes = distinct([path, ...linked].map(parentOf))
  const own = homes.flatMap((home) =>
    disk.list(home, /^(?!lib)/).filter((each) => knownComponent(basename(each)) === component),
  )
  const stated = names.filter((name) => /^\/.+\/.*(library|blas|sparselt)/.test(name))
  const usual = homes.flatMap((home) => [`${home}/library`, `${home}/../${component}/library`])
  return names.length > 0 ? [...own, ...usual, ...stated] : own
}

export function dataBelow(disk: Disk, folder: string, depth = 0): Item[] {
  return disk.list(folder).flatMap((path) => {
    const item = disk.find(path)
    if (item?.stats.isDirectory()) return depth < DEEPEST_DATA ? dataBelow(disk, item.path, depth + 1) : []
    // A data file is known by the name that it is opened under.
    return item?.stats.isFile() && DATA_FILE.test(basename(path)) ? { ...item, path } : []
  })
}

/** The kpacks on a binary's search path, for every GPU. Binaries share them. */
export function kpacksOf(disk: Disk, { kpack, path }: Binary): Item[] {
  return (kpack?.searchPaths ?? [])
    .map((each) => posix.resolve('/', parentOf(path), each))
    .flatMap((pattern) => {
      const [start = '', end = ''] = basename(pattern).split('@GFXARCH@')
      return disk.list(posix.dirname(pattern)).filter((each) => basename(each).startsWith(start) && each.endsWith(end))
    })
    .flatMap((each) => disk.file(each) ?? [])
}

export function readKpack(item: Item): Promise<Build> {
  return buildOf(basename(item.path), (visit) => visitFile(item, visit))
}

/** The links that were followed on the disk, for the loader to follow too. */
export function linksOf(disk: Disk): Promise<Build> {
  return buildOf('links', async (visit) => {
    for (const [path, target] of disk.links) await visit(symbolicLink(path, target))
  })
}
