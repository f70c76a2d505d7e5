// Which parts of an image are judged: ROCm and what uses it. The base system has quirks of its own, and only has to be there.
import { basename } from 'node:path'
import { closure, groupBy } from '@/lib/collections'
import { placementOf } from '@/lib/ecosystems'
import { binaryName } from '@/lib/facts'
import { rocmPrefixOf } from '@/lib/release/installing/places'
import { componentOfFolder, isRocmPackage } from '@/lib/rocm/components'
import { inputFault } from '../../located'
import { isHidden } from '../hidden'
import type { PackageInfo } from '../package-format'
import { isGpuObject } from '../side-file-names'
import { isPackageRecord, MANAGERS } from '../system/owners'
import type { FileTree, Node } from './file-tree'
import type { ImageFile } from './file-facts'
import { isOfRocm } from './image-file'
import { diskOf } from './surroundings'

type Tree = FileTree<ImageFile>
export type Placed = [path: string, node: Node<ImageFile>]

interface Installed {
  info: PackageInfo
  entries: Placed[]
  /** The files of kernels that it installed, and that are gone. */
  deleted: string[]
}

export interface Division {
  /** ROCm's packages, and those that use it. */
  packages: Installed[]
  /** What no package owns, and is ROCm's or uses it. */
  loose: Placed[]
  base: Placed[]
  unchecked: string[]
}

/** Caches hold unpacked copies that nothing runs. */
export const CACHE = /^(tmp|var\/(tmp|cache))\/|(^|\/)\.cache\/|(conda|mamba|forge)\w*\/pkgs\//
/** rpm's databases before version 4.16, and SUSE's. */
const OLDER_RPM_RECORDS = ['var/lib/rpm/Packages', 'var/lib/rpm/Packages.db', 'usr/lib/sysimage/rpm/Packages.db']

function installedIn(tree: Tree, entries: Placed[], unchecked: string[]): Installed[] {
  const disk = diskOf(tree)
  const records = entries.flatMap(([path]) => (isPackageRecord(path) ? path : []))
  const owned = new Set<string>()
  const packages: Installed[] = []
  const unread = (manager: string, cause: string): number =>
    unchecked.push(`Which files ${manager} installed is not known, since its records cannot be read: ${cause}.`)
  const claim = (file: string): Placed[] => {
    const path = tree.placeOf(file)
    const node = path === null || owned.has(path) ? undefined : tree.at(path)
    // Packages share folders, and a folder that one of them lists can be a link by now, as /lib is.
    if (!path || !node || node.kind === 'folder' || (node.kind === 'link' && !path.includes('/'))) return []
    owned.add(path)
    return [[path, node]]
  }
  const ifDeleted = (file: string): string | [] =>
    isGpuObject(file) && !tree.find(file) ? (tree.placeOf(file) ?? []) : []
  for (const [manager, receipts] of Object.entries(MANAGERS)) {
    try {
      for (const receipt of receipts(disk, records, () => true)) {
        try {
          const info = receipt.info()
          if (info)
            packages.push({ info, entries: receipt.files.flatMap(claim), deleted: receipt.files.flatMap(ifDeleted) })
        } catch (error) {
          unread(manager, inputFault(error))
        }
      }
    } catch (error) {
      unread(manager, inputFault(error))
    }
  }
  if (OLDER_RPM_RECORDS.some((path) => tree.find(path))) unread('rpm', 'they are not in SQLite')
  return packages
}

function isOnRocm(path: string, { reading, library, damage }: ImageFile): boolean {
  if (damage !== undefined) return isOfRocm(path)
  if (!reading) return false
  return (
    reading.sideFiles.length + reading.defects.length > 0 ||
    (library !== undefined && isOfRocm(library.name)) ||
    reading.binaries.some(({ targets, kpack, needed }) => targets.length > 0 || kpack || needed.some(isOfRocm))
  )
}

/** The files that are ROCm's, hold GPU code or load ROCm, also through other libraries. */
function usersAmong(entries: Placed[]): Set<string> {
  const files = entries.flatMap(([path, node]) => {
    if (node.kind !== 'file' || !(node.file.reading ?? node.file.library ?? node.file.damage)) return []
    const binary = node.file.reading?.binaries[0]
    const name = node.file.library?.name ?? (binary ? binaryName(binary) : basename(path))
    return {
      path,
      file: node.file,
      name,
      needed: (node.file.library ?? binary)?.needed ?? [],
      opens: binary?.opens ?? [],
    }
  })
  const askers = groupBy(
    files.flatMap((asker) => asker.needed.map((name) => ({ name, asker }))),
    ({ name }) => name,
  )
  const linked = closure(
    files.filter(({ path, file }) => isOnRocm(path, file)),
    ({ name }) => (askers.get(name) ?? []).map(({ asker }) => asker),
  )
  return new Set([...linked, ...files.filter(({ opens }) => opens.some(isOfRocm))].map(({ path }) => path))
}

/** Two environments can hold one package, and a release holds one of each name. The system's own keeps it. */
function namedApart(packages: Installed[]): Installed[] {
  const isOfSystem = ({ info }: Installed): boolean => placementOf(info).root === 'system'
  const byName = groupBy(
    packages.toSorted((a, b) => Number(isOfSystem(b)) - Number(isOfSystem(a))),
    ({ info }) => info.name,
  )
  return packages.map((each) => {
    const { info } = each
    const rivals = byName
      .get(info.name)
      ?.filter((other) => other.info.format !== info.format || other.info.architecture === info.architecture)
    const at = rivals?.indexOf(each) ?? 0
    const manifest = { ...info.manifest, source: info.manifest?.source ?? info.name }
    return at < 1 ? each : { ...each, info: { ...info, name: `${info.name}~${at + 1}`, manifest } }
  })
}

export function divided(tree: Tree): Division {
  const entries = tree.entries()
  const unchecked: string[] = []
  const installed = installedIn(tree, entries, unchecked)
  const owned = new Set(installed.flatMap((each) => each.entries.map(([path]) => path)))
  const isSpare = (path: string): boolean => !owned.has(path) && (CACHE.test(path) || isHidden(basename(path)))
  const users = usersAmong(entries.filter(([path]) => !isSpare(path)))
  const isWanted = (path: string): boolean => users.has(path) || rocmPrefixOf(path) !== null
  const packages = installed.filter(
    ({ info, entries }) => isRocmPackage(info.name, info.manifest?.source) || entries.some(([path]) => isWanted(path)),
  )
  const isLoose = ([path, node]: Placed): boolean =>
    !owned.has(path) &&
    !isSpare(path) &&
    node.kind !== 'folder' &&
    (isWanted(path) ||
      (node.kind === 'link' && (users.has(tree.real(path) ?? '') || (/\.so\b/.test(path) && isOfRocm(path)))) ||
      (/(^|\/)(include|lib(64)?|etc)\//.test(path) && componentOfFolder(path) !== null) ||
      /\/(oclc_\w+\.bc|amdocl\w*\.icd)$/.test(path))
  const loose = entries.filter(isLoose)
  const judged = new Set([...packages.flatMap((each) => each.entries), ...loose].map(([path]) => path))
  return { packages: namedApart(packages), loose, base: entries.filter(([path]) => !judged.has(path)), unchecked }
}
