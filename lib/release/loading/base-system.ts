// An image is a whole system, so it also has to hold the libraries from outside ROCm that its binaries load.
import { basename } from 'node:path'
import { distinct, groupBy, oncePer } from '../../collections'
import type { BaseLibrary, System } from '../../facts'
import { derived } from '../../memo'
import type { Consumer } from '../binaries'
import { allCode } from '../gpu-code'
import { isInImage } from '../image'
import { parentOf, realPath } from '../installing/file-system'
import { isRocmName, isSystemPackage } from '../installing/places'
import { consumersIn, gathered, systemIn, type Stack } from '../stack'
import { needsOf, resolveName } from './edges'
import { isLoaderConfigKnown, runpathOf } from './loader'
import { isProvidedElsewhere } from './origins'
import { isPlugIn } from './plug-ins'

/** The container runtime mounts these from the host. */
const FROM_HOST = /^lib(cuda\.|nvidia-|dxcore\.)/

const byName = oncePer(({ libraries }: System) =>
  groupBy(
    libraries.flatMap((library) => library.paths.map((path) => ({ path, library }))),
    ({ path }) => basename(path),
  ),
)

/** Whatever loads a binary may have found a library through its own run path, or handed that down. */
const runpathFolders = gathered((stack, build) =>
  distinct(
    consumersIn(stack, build).flatMap((each) =>
      runpathOf(stack, each).flatMap((folder) => realPath(stack, folder) ?? []),
    ),
  ),
)

/** An application is judged on its use of ROCm, and its plug-ins for other makers' GPUs are none of that. */
function isHeldToImage(stack: Stack, consumer: Consumer): boolean {
  return (
    isInImage(consumer.build) &&
    (!consumer.isApplication ||
      allCode(consumer).length > 0 ||
      consumer.file.needed.some((name) => isRocmName(name, stack.componentNames)))
  )
}

interface BaseFaults {
  /** Names that nothing in the image has, or symbol versions that its library is too old for. */
  lacking: string[]
  /** Names that it has only where the loader does not look. */
  unreachable: string[]
}

/** What keeps a binary of an image from loading, among the base system's libraries and those that these need. */
export const baseFaultsOf = derived((stack: Stack, consumer: Consumer): BaseFaults => {
  const faults: BaseFaults = { lacking: [], unreachable: [] }
  const system = isHeldToImage(stack, consumer) ? systemIn(stack) : undefined
  if (!system?.isWhole) return faults
  const { architecture, imports } = consumer.file
  // Python and a plug-in's host load libraries by path, and a command can set the search path.
  const searchesAnywhere = !isSystemPackage(consumer.build) || isPlugIn(stack, consumer) || !isLoaderConfigKnown(stack)
  const own = runpathOf(stack, consumer).flatMap((folder) => realPath(stack, folder) ?? [])
  const folders = [...system.libraryPath, ...own, ...system.systemFolders, ...runpathFolders(stack)]
  const names = new Set(needsOf(stack, consumer).flatMap(({ name, status }) => (status === 'external' ? name : [])))
  for (const name of names) {
    if (FROM_HOST.test(name) || isProvidedElsewhere(stack, name)) continue
    const held = (byName(system).get(basename(name)) ?? []).filter(
      ({ library }) => library.architecture === architecture,
    )
    // A folder that only the cache leads to is listed once.
    const isTried = (path: string): boolean =>
      folders.filter((folder) => folder === parentOf(path)).length > Number(system.uncached.includes(path))
    const reached = held.filter(({ path }) => searchesAnywhere || name.includes('/') || isTried(path))
    const rank = ({ path }: { path: string }): number => folders.indexOf(parentOf(path)) >>> 0
    const [first] = reached.toSorted((a, b) => rank(a) - rank(b))
    if (!first) {
      if (!resolveName(stack, name, consumer)) faults[held.length > 0 ? 'unreachable' : 'lacking'].push(name)
      continue
    }
    folders.push(...first.library.folders)
    for (const next of first.library.needed) names.add(next)
    const asked = distinct(
      imports.items().flatMap(({ from, version, weak }) => (from === name && !weak && version) || []),
    )
    // LD_LIBRARY_PATH decides among copies. Without it, a host may have loaded any of them.
    const copies = system.libraryPath.includes(parentOf(first.path)) && own.length === 0 ? [first] : reached
    const absent = asked.filter((version) => copies.every(({ library }) => lacksVersion(library, version)))
    faults.lacking.push(...absent.map((version) => `${version} of ${name}`))
  }
  return faults
})

/** The loader only warns of a library that has no versions at all. */
function lacksVersion({ symbolVersions }: BaseLibrary, version: string): boolean {
  return symbolVersions.length > 0 && !symbolVersions.includes(version)
}

/** Whether a binary's libraries from outside ROCm were looked for. */
export function isBaseChecked(stack: Stack, consumer: Consumer): boolean {
  return isHeldToImage(stack, consumer) && systemIn(stack)?.isWhole === true
}
