// The libraries that the release holds, and that the loader does not find.
import { oncePer } from '../../collections'
import { isHashedSoname } from '../../rocm/components'
import { isRuntime } from '../coverage/coverage'
import { isRocmLibrary, isSystemLibrary } from './dependencies'
import type { Consumer, Member, Stack } from '../stack'
import { parentOf } from '../installing/file-system'
import { isBuildPath, isRocmName, isSystemPackage } from '../installing/places'
import { isLinkedTo, isPlugIn } from './plug-ins'
import { isScripted, isWhole } from '../installing/presence'
import { satisfying } from '../installing/relations'
import { placementOf } from '../../ecosystems'

export interface Miss {
  /** From the program or library that fails to load, to the one whose entry is not found. */
  chain: Consumer[]
  asker: Consumer
  name: string
  /** Where the release has it all the same. */
  held: Member | undefined
}

const loadsIn = oncePer((stack: Stack) => oncePer((root: Consumer) => stack.loader.load(root)))

/**
 * A plug-in finds what its host has loaded, and inherits its RPATH. The host is the runtime, or of its own package; a
 * library is the host only of what lies below its folder.
 */
function isLeftToHost(stack: Stack, { chain, name, held }: Miss): boolean {
  const [root] = chain
  if (!root || !isPlugIn(stack, root)) return false
  if (held && isRuntime(held) && /^lib(amdhip64|hsa-runtime64)$/.test(held.stem)) return true
  const hosts = stack.consumers.filter((each) => each.build === root.build && !isPlugIn(stack, each))
  return hosts.some(
    (host) =>
      (host === held && root.file.path.startsWith(`${parentOf(held.file.path)}/`)) ||
      loadsIn(stack)(host).some((step) => step.found && step.name === name) ||
      stack.loader.search(name, [host, ...chain]),
  )
}

/** Whether only the release can give a library. The system has its own libdrm, whatever copy a package carries. */
function isOwed(stack: Stack, { asker: { build, isApplication }, name, held }: Miss): boolean {
  if (isApplication && !(held && isRocmLibrary(stack, held))) return false
  if (name.includes('/')) return held !== undefined || !name.startsWith('/') || isBuildPath(name)
  if (!held?.build.installation) return false
  const isTogether =
    held.build === build || [build, held.build].every((each) => placementOf(each).root === 'environment')
  if (!isSystemPackage(build)) return isTogether && (isRocmName(name, stack.componentNames) || isHashedSoname(name))
  const asked = build.manifest.dependencies.flatMap((relation) => satisfying(stack, relation, build.format))
  return isSystemPackage(held.build) && (!isSystemLibrary(held.stem) || asked.includes(held.build))
}

/**
 * A library that was copied into a bundle keeps the run path of its old place. That of an installed command, and one
 * that auditwheel wrote, were meant for where they lie.
 */
function isMeantForHere({ file }: Consumer, name: string): boolean {
  const isCommand = file.kind === 'program' && /(^|\/)(bin|libexec)\//.test(file.path)
  return (isCommand || isHashedSoname(name)) && (file.runpath ?? []).some((element) => element.includes('ORIGIN'))
}

/**
 * The entries that the loader does not find. A library that others link to is judged as they load it, since it
 * inherits their RPATH and finds what they have loaded.
 */
const missesIn = oncePer((stack: Stack): Miss[] => {
  const roots = stack.consumers.filter((each) => each.build.installation && !isLinkedTo(stack, each))
  const steps = roots.flatMap((root) => loadsIn(stack)(root))
  const reached = new Set(steps.map(({ chain }) => chain.at(-1)))
  const others = stack.consumers.filter((each) => each.build.installation && !reached.has(each))
  const misses = [...steps, ...others.flatMap((root) => loadsIn(stack)(root))].flatMap(({ chain, name, found }) => {
    const asker = chain.at(-1)
    return asker && !found ? { chain, asker, name, held: stack.resolve(name, asker) } : []
  })
  // What can be unpacked anywhere and has no run path at all counts on LD_LIBRARY_PATH.
  const saysWhere = ({ chain, asker, name }: Miss): boolean =>
    isSystemPackage(asker.build) ||
    name.includes('/') ||
    stack.loader.runpathsOf(chain).some((folder) => stack.fileSystem.exists(folder)) ||
    isMeantForHere(asker, name)
  return misses.filter((miss) => isOwed(stack, miss) && saysWhere(miss) && !isLeftToHost(stack, miss))
})

/** A package that was not ingested, or a script, may add the library's folder to ld.so.conf, or make a link to it. */
function isSure(stack: Stack, { chain, asker, name }: Miss): boolean {
  const { loader, fileSystem } = stack
  const mayBeMade = [...loader.runpathsOf(chain), ...loader.systemFolders]
    .flatMap((folder) => fileSystem.follow(`${folder}/${name}`)?.path ?? [])
    .some((path) => isScripted(stack, path))
  if (mayBeMade) return false
  const isConfigKnown = !stack.builds.some(({ installation }) => installation?.libraryFolders.includes('?'))
  return (
    !isSystemPackage(asker.build) ||
    (name.includes('/') && !name.startsWith('/usr')) ||
    (isWhole(stack) && isConfigKnown)
  )
}

export const sureMisses = oncePer((stack: Stack) => missesIn(stack).filter((miss) => isSure(stack, miss)))

export function doubtfulMisses(stack: Stack): Miss[] {
  return missesIn(stack).filter((miss) => !isSure(stack, miss))
}
