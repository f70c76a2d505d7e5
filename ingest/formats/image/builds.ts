import { distinct } from '@/lib/collections'
import type { Build, Unreadable } from '@/lib/facts'
import type { Inputs } from '@/lib/release/inputs'
import { listed } from '@/lib/words'
import { symbolicLink } from '../../archives/entry'
import { sha256 } from '../inputs'
import { readPackage, type PackageInfo, type Visit } from '../package-format'
import type { FileTree } from './file-tree'
import type { ImageFile } from './file-facts'
import { isOfRocm, replay } from './image-file'
import type { AppliedImage } from './layouts'
import { divided, type Placed } from './packages'
import { maySetLibraryPath, systemOf } from './surroundings'

/** Every image's rest has this name, so that one is compared with another's, whatever they are called. */
export const IMAGE = 'image'

/** What slim images leave out of their packages. */
const DROPPED = /(^|\/)share\/(doc|man|info|locale|lintian|groff|help)(\/|$)/
/** Container runtimes mount these. */
const MOUNTED = /^(dev|proc|sys|run)(\/|$)/

const UNFOLLOWED: Record<string, string> = {
  LD_PRELOAD: 'The image sets LD_PRELOAD, whose libraries can replace those that were checked.',
  HSA_OVERRIDE_GFX_VERSION:
    'The image sets HSA_OVERRIDE_GFX_VERSION, so every GPU gets the code of that target. The doctor follows it.',
}

async function visitAll(tree: FileTree<ImageFile>, entries: Placed[], isJudged: boolean, visit: Visit): Promise<void> {
  for (const [path, node] of entries) {
    if (node.kind === 'file') await visit(...replay(path, node.file, isJudged))
    else if (node.kind !== 'link') await visit({ kind: 'other', path }, [])
    else {
      const end = tree.real(path) ?? path
      const isExcused = !tree.find(path) && (!isJudged || DROPPED.test(end) || MOUNTED.test(end))
      if (!isExcused) await visit(symbolicLink(path, node.target), isJudged ? undefined : [])
    }
  }
}

async function built(info: PackageInfo, unpack: (visit: Visit) => Promise<void>): Promise<Omit<Build, 'id'>> {
  const read = async (visit: Visit): Promise<PackageInfo> => unpack(visit).then(() => info)
  return (await readPackage(read, () => undefined)).build
}

/** A package that two images hold alike is one build. */
function withId(build: Omit<Build, 'id'>): Build {
  return { ...build, id: sha256(JSON.stringify(build)) }
}

/** One build for each package that is ROCm's or uses it, and one for the rest of the image. */
export async function buildsOf(image: AppliedImage, file: string): Promise<Partial<Inputs>> {
  const { tree, reference, others } = image
  const { packages, loose, base, unchecked } = divided(tree)
  const damaged = (name: string, entries: Placed[], isOwed: (path: string) => boolean): Unreadable[] =>
    entries.flatMap(([path, node]) =>
      node.kind === 'file' && node.file.damage && isOwed(path)
        ? { name, file, cause: `${path}: ${node.file.damage}` }
        : [],
    )
  const builds: Omit<Build, 'id'>[] = []
  for (const { info, entries } of packages) {
    // Its scripts have run, and what it recommends is there or not.
    const { format, name, version, architecture, manifest } = info
    const relations = { provides: info.relations?.provides ?? [] }
    const installed = { format: `installed-${format}`, name, version, architecture, manifest, relations }
    builds.push(await built(installed, (visit) => visitAll(tree, entries, true, visit)))
  }
  const { architecture } = image.config
  const info = { format: 'image', name: IMAGE, version: '', manifest: { summary: reference } }
  const rest = await built({ ...info, architecture: architecture || undefined }, async (visit) => {
    await visitAll(tree, loose, true, visit)
    await visitAll(tree, base, false, visit)
  })
  const binaries = [...builds, rest].flatMap((build) => build.binaries)
  const judged = new Set(binaries.map(({ path }) => path))
  const system = systemOf(
    image,
    binaries.flatMap(({ needed }) => needed),
    (path) => judged.has(path),
  )
  if (maySetLibraryPath(image)) rest.installation?.libraryFolders.push('?')
  if (system.environment.ROCM_KPACK_PATH) rest.installation?.kernelData?.variables.push('ROCM_KPACK_PATH')
  const remarks = [
    ...Object.keys(system.environment).flatMap((name) => UNFOLLOWED[name] ?? []),
    ...(others.length > 0 ? [`The image's other platforms are not read: ${listed(others)}.`] : []),
  ]
  return {
    builds: [...builds, { ...rest, system, unchecked: distinct([...rest.unchecked, ...unchecked, ...remarks]) }].map(
      withId,
    ),
    unreadable: [
      ...packages.flatMap(({ info, entries }) =>
        damaged(info.name, entries, (path) => /\.so\b|bin\//.test(path) || isOfRocm(path)),
      ),
      ...damaged(IMAGE, loose, () => true),
    ],
  }
}
