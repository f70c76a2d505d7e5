import { InputError } from '@/lib/errors'
import type { Entry } from '../archives/entry'
import { binaryKindOf } from './binary-files'
import { isTar, tarEntries } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { withFileReader } from '../bytes/reader'
import { archInfo, PKGINFO } from './arch-package'
import { CONDA_INDEX, condaInfo, isCondaManifest, jsonStrings } from './conda'
import { type PackageFormat, type PackageInfo, targetsAmong, type Visit, visitKeeping } from './package-format'
import { isAppleDouble, isHidden } from './hidden'
import { hookNamedBy } from './installation/scripts'
import { peekInto, unpackedHead } from './unrecognised'

const EXTENSION = /\.(tar(\.(gz|xz|zst|bz2))?|tgz|txz)$/
const ARCH_FILE_NAME = /^(.+?)(-[^-]+-[^-]+-[^-]+)?\.pkg\.tar(\.\w+)?$/
const THEROCK_INFO = 'share/therock/dist_info.json'

/** Plain tarballs, and the packages that are tarballs with a manifest inside: Arch's and conda's older kind. */
export const tarball: PackageFormat = {
  name: 'tarball',
  recognises: ({ name, path, named }) => EXTENSION.test(name) || (named && unpacksToTar(path)),
  nameOfFile: (fileName) =>
    ARCH_FILE_NAME.exec(fileName)?.[1] ?? (EXTENSION.test(fileName) ? nameAndVersion(fileName).name : undefined),
  unpack: ({ path, name }, visit) =>
    withFileReader(path, (file) => unpackLoose('tarball', name, tarEntries(file.chunks()), visit)),
}

/** AOTriton keeps GPU code in ZIP files, which are no archives of files. */
export const zip: PackageFormat = {
  name: 'zip',
  recognises: ({ name, path, head, named }) =>
    (name.endsWith('.zip') || (named && isZip(head))) && !binaryKindOf(path, head),
  nameOfFile: (fileName) => (fileName.endsWith('.zip') ? nameAndVersion(fileName).name : undefined),
  unpack: ({ path, name }, visit) => unpackLoose('zip', name, zipEntries(path), visit),
}

async function unpackLoose(
  format: string,
  name: string,
  entries: AsyncIterable<Entry>,
  visit: Visit,
): Promise<PackageInfo> {
  const texts = new Map<string, string>()
  const archives: string[] = []
  const hidden: string[] = []
  let unvisitedBytes = 0
  async function visitLoose(given: Entry): Promise<void> {
    if (isHidden(given.path) && !hookNamedBy(given.path)) {
      if (given.kind === 'file') unvisitedBytes += given.size
      if (given.kind === 'file' && !isAppleDouble(given.path)) hidden.push(given.path)
      // Its name stays, so that no link to it dangles.
      return isAppleDouble(given.path) ? undefined : visit({ kind: 'other', path: given.path })
    }
    if (given.kind === 'link' && isHidden(given.target) && binaryKindOf(given.path, Buffer.alloc(0)))
      throw new InputError(`${given.path} is a link to the hidden ${given.target}. Unpack the archive`)
    const { entry, mayHoldPackages } = await peekInto(given)
    if (mayHoldPackages) archives.push(entry.path)
    return visit(entry)
  }
  for await (const entry of entries) {
    if (entry.kind === 'file' && entry.path === THEROCK_INFO) unvisitedBytes += entry.size
    // makepkg and conda-build put the manifest before the payload.
    const isPackage = ARCH_FILE_NAME.test(name) || texts.has(PKGINFO) || texts.has(CONDA_INDEX)
    await visitKeeping(entry, isManifest, texts, isPackage ? visit : visitLoose)
  }
  if (texts.has(PKGINFO) || ARCH_FILE_NAME.test(name)) return archInfo(texts.get(PKGINFO) ?? '')
  if (texts.has(CONDA_INDEX)) return condaInfo(texts)
  const targets = jsonStrings(texts, THEROCK_INFO)('dist_amdgpu_targets').flatMap((list) => list.split(/[\s;,]+/))
  return {
    format,
    ...nameAndVersion(name),
    namedByFile: true,
    archives,
    hidden,
    unvisitedBytes,
    manifest: { declaredTargets: targetsAmong(targets) },
  }
}

function isManifest(path: string): boolean {
  return path === PKGINFO || path === THEROCK_INFO || isCondaManifest(path)
}

/** The version starts at the first dotted number: `therock-dist-linux-gfx1151-7.0.0rc1.tar.gz`. */
function nameAndVersion(fileName: string): Pick<PackageInfo, 'name' | 'version'> {
  const stem = fileName.replace(EXTENSION, '').replace(/\.zip$/, '')
  const [, name = stem, version = ''] = /^(.+?)[-_]v?(\d+\.\d.*)$/.exec(stem) ?? []
  return { name, version }
}

async function unpacksToTar(path: string): Promise<boolean> {
  const head = await unpackedHead(path)
  return head !== null && isTar(head)
}
