import { distinct, sum } from '@/lib/collections'
import type { Build, Unreadable } from '@/lib/facts'
import type { Inputs } from '@/lib/release/inputs'
import { targetSizesIn } from '@/lib/release/sizes'
import { listed } from '@/lib/words'
import { symbolicLink } from '../../archives/entry'
import { sha256 } from '../inputs'
import { readPackage, type PackageInfo, type Visit } from '../package-format'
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

/** Root reads every file, and a file of some other owner is likely that of the image's user. */
function asSeenByUser({ config }: AppliedImage, file: ImageFile): ImageFile {
  const isBound = file.isRoots && !/^(|0|root)(:|$)/.test(config.config?.User ?? '')
  return { ...file, mode: isBound ? file.mode & 0o755 : file.mode & 0o111 ? 0o755 : 0o644 }
}

async function visitAll(image: AppliedImage, entries: Placed[], isJudged: boolean, visit: Visit): Promise<void> {
  const { tree } = image
  for (const [path, node] of entries) {
    if (node.kind === 'file') await visit(...replay(path, asSeenByUser(image, node.file), isJudged))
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

/** No file stands for a build of an image, so its facts name it. */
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
  let restBytes = image.downloadBytes
  for (const { info, entries, deleted } of packages) {
    const files = distinct(entries.flatMap(([, node]) => (node.kind === 'file' ? node.file : [])))
    const downloadBytes = Math.floor(sum(files, ({ packedSize }) => packedSize))
    restBytes -= downloadBytes
    // Its scripts have run, and what it recommends is there or not.
    const { format, name, version, architecture, manifest } = info
    const relations = { provides: info.relations?.provides ?? [] }
    const installed = { format: `installed-${format}`, name, version, architecture, manifest, relations, downloadBytes }
    const build = await built(installed, (visit) => visitAll(image, entries, true, visit))
    if (deleted.length > 0 && build.installation?.kernelData) build.installation.kernelData.deleted = deleted
    builds.push(build)
  }
  const { architecture } = image.config
  const info = {
    format: 'image',
    name: IMAGE,
    version: '',
    manifest: { summary: reference },
    downloadBytes: Math.max(restBytes, 0),
  }
  const rest = await built({ ...info, architecture: architecture || undefined }, async (visit) => {
    await visitAll(image, loose, true, visit)
    await visitAll(image, base, false, visit)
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
  const sizes = [...builds, rest].flatMap((build) => build.sizes ?? [])
  if (rest.sizes) {
    rest.sizes.image = {
      installedBytes: sum(sizes, ({ installedBytes }) => installedBytes),
      downloadBytes: image.downloadBytes,
      targets: targetSizesIn(sizes.flatMap(({ parts }) => parts)),
    }
  }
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
