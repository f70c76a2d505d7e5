import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { Rebuild } from '@/lib/facts'
import { firstRecognising, packageFormats } from '../formats'
import { withChangesOpened } from '../formats/changes'
import type { InputFile } from '../formats/format'
import { imageArchive } from '../formats/image'
import type { PackageInfo, Visit } from '../formats/package-format'
import { fileSha256, inputFile } from '../formats/inputs'
import { inputFault, located } from '../located'
import type { ScanOptions } from '../scan'
import { walk } from '../walk'
import { comparePackages } from './compare-packages'
import { digestPackage, type PackageDigest } from './package-digest'

interface Candidate {
  label: string
  hash: string
  unpack(visit: Visit): Promise<PackageInfo>
}

/**
 * How the binaries differ in each package that both sides hold at one version.
 * Each side is a file or a folder. Sides of one package each are paired whatever their names.
 */
export async function compareRebuilds(oldPath: string, newPath: string, options: ScanOptions = {}): Promise<Rebuild[]> {
  const before = await located(oldPath, () => candidatesAt(oldPath))
  const after = await located(newPath, () => candidatesAt(newPath))
  const isPair = before.length === 1 && after.length === 1
  const identityOf = ({ info }: PackageDigest): string =>
    isPair ? '' : [info.name, info.version, info.architecture].join(' ')

  async function* digestsOf(side: Candidate[], other: Candidate[]): AsyncGenerator<PackageDigest> {
    for (const { label, hash, unpack } of side) {
      if (other.some((each) => each.hash === hash)) continue
      options.progress?.(`Comparing the machine code of ${label}`)
      try {
        yield await (isPair ? located(label, () => digestPackage(unpack)) : digestPackage(unpack))
      } catch (error) {
        // The scan of a folder lists a bad package as unreadable, and the rest go on.
        if (isPair || !inputFault(error)) throw error
      }
    }
  }

  const oldDigests = new Map<string, PackageDigest>()
  for await (const digest of digestsOf(before, after)) oldDigests.set(identityOf(digest), digest)
  const rebuilds: Rebuild[] = []
  for await (const digest of digestsOf(after, before)) {
    const old = oldDigests.get(identityOf(digest))
    if (old) rebuilds.push(...comparePackages(old, digest))
  }
  return rebuilds
}

async function candidatesAt(path: string): Promise<Candidate[]> {
  const candidates: Candidate[] = []
  if (!(await stat(path)).isDirectory()) {
    for (const file of await withChangesOpened([path]))
      candidates.push(...(await candidatesIn(await inputFile(file, basename(file), true))))
    return candidates
  }
  for await (const found of walk(path)) {
    if (found.kind === 'file') candidates.push(...(await candidatesIn(found.input)))
    if (found.kind !== 'tree') continue
    const { tree } = found
    candidates.push({ label: tree.name, hash: await tree.hash(), unpack: (visit) => tree.unpack(visit, []) })
  }
  return candidates
}

/** None for a report, a diff or an image. */
async function candidatesIn(input: InputFile): Promise<Candidate[]> {
  if (await imageArchive.recognises(input)) return []
  const format = await firstRecognising(packageFormats, input)
  return format
    ? [{ label: input.name, hash: await fileSha256(input), unpack: (visit) => format.unpack(input, visit) }]
    : []
}
