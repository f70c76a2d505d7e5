// Whether Python finds a module among a package and those that it requires, and a command its function.
import { groupBy, oncePer } from '../../collections'
import { placementOf } from '../../ecosystems'
import { normalisedName } from '../../ecosystems/wheel/markers'
import type { Command } from '../../facts'
import type { AttributedBuild } from '../attribution'
import { buildsBy, type Stack } from '../stack'
import { linksOf } from './file-system'
import { isInLayout } from './places'
import { callOf, isPublicSite, moduleAt, siteOf, type ModuleFile } from './python-paths'
import { closureOf, declaresDependencies } from './relations'

/** The modules of Python's own that have a function to start. */
const STANDARD = new Set(
  `ast asyncio base64 builtins cProfile calendar code compileall dis doctest ensurepip gzip http idlelib inspect json
  lib2to3 os pdb pickle platform profile py_compile pydoc runpy site sqlite3 sys sysconfig tarfile timeit tkinter
  tokenize trace unittest uuid venv webbrowser zipapp zipfile`.split(/\s+/),
)

/** Modules are paths without an ending. A link stands for what it leads to. */
export const modulesOf = oncePer((build: AttributedBuild) => {
  const links = linksOf(build).map(({ path }) => path)
  const paths = [...(build.installation?.files.names() ?? []), ...links]
  const isPathFile = (path: string): boolean =>
    path.endsWith('.pth') && siteOf(path, build) === path.replace(/[^/]*$/, '')
  const files = paths.flatMap((path) => moduleAt(path, build) ?? [])
  return {
    files: groupBy(files, ({ module }) => module),
    hasPathFile: paths.some(isPathFile),
    /** What lies below these does not show among the files. */
    opaque: new Set([
      ...links.flatMap((path) => (siteOf(path, build) === undefined ? [] : path.slice(siteOf(path, build)?.length))),
      ...files.flatMap(({ module, isExtension }) => (isExtension ? module : [])),
      ...(build.installation?.scripts?.redirecting ?? []),
    ]),
  }
})

const shipping = buildsBy((build) => modulesOf(build).files.keys())

function holdersOfModule(stack: Stack, build: AttributedBuild, module: string): AttributedBuild[] {
  return shipping(stack, module).filter((each) => closureOf(stack, build).builds.has(each))
}

function pathOf({ module }: Command): string {
  return module.replaceAll('.', '/')
}

/** A .pth file can add any folder or importer. */
function hasPathFile(stack: Stack, build: AttributedBuild): boolean {
  return [...closureOf(stack, build).builds].some((each) => modulesOf(each).hasPathFile)
}

/** Those that users are offered, and not the scripts of an example. */
export function pythonCommandsOf(build: AttributedBuild): Command[] {
  return (build.installation?.scripts?.commands ?? []).filter(
    ({ file }) => file === null || isInLayout(file) || file.startsWith('python-scripts/'),
  )
}

/** The files that a command can take its module from. Empty where there may be others. */
export function filesImportedBy(stack: Stack, build: AttributedBuild, command: Command): ModuleFile[] {
  const holders = hasPathFile(stack, build) ? [] : holdersOfModule(stack, build, pathOf(command))
  return holders.flatMap((each) => modulesOf(each).files.get(pathOf(command)) ?? [])
}

/** The packages that would give a command its module, if none that comes with it does. */
export function packagesLackedBy(stack: Stack, build: AttributedBuild, command: Command): AttributedBuild[] {
  const module = pathOf(command)
  if (!declaresDependencies(build) || holdersOfModule(stack, build, module)[0] || mayBeUnseen(stack, build, module))
    return []
  return shipping(stack, module).filter((each) =>
    modulesOf(each)
      .files.get(module)
      ?.some(({ site }) => isPublicSite(site)),
  )
}

function mayBeUnseen(stack: Stack, build: AttributedBuild, module: string): boolean {
  const above = module.split('/').map((_, at, steps) => steps.slice(0, at + 1).join('/'))
  return (
    STANDARD.has(above[0] ?? '') ||
    hasPathFile(stack, build) ||
    [...closureOf(stack, build).builds].some((each) => above.some((path) => modulesOf(each).opaque.has(path)))
  )
}

/**
 * `undeclared`: the module is in a package that is not required.
 * `not-ingested`: it may be in a ROCm package that the release lacks.
 * `unknown`: it is outside the release, or only running it would tell.
 */
export type Start = 'starts' | 'no-module' | 'no-function' | 'undeclared' | 'not-ingested' | 'unknown'

function startIn(holder: AttributedBuild, command: Command): Start {
  const { callable, uncallable, moduleNames } = holder.installation?.scripts ?? {}
  if (callable?.includes(callOf(command))) return 'starts'
  if (uncallable?.includes(callOf(command))) return 'no-function'
  const names = moduleNames?.find(({ module }) => module === pathOf(command))?.names.split(' ')
  const [name = '', ...rest] = command.callable?.split('.') ?? []
  // Its own commands were followed further than the names tell.
  const isOwn = holder.installation?.scripts?.commands?.some((each) => callOf(each) === callOf(command))
  if (!names || isOwn) return 'unknown'
  if (names.includes(name)) return 'starts'
  const mayBeSubmodule = rest.length > 0 || modulesOf(holder).files.has(`${pathOf(command)}/${name}`)
  return mayBeSubmodule || name === '' ? 'unknown' : 'no-function'
}

/** The module has to hold code, which a namespace package does not. */
export function startOf(stack: Stack, build: AttributedBuild, command: Command): Start {
  const module = pathOf(command)
  const [first, ...others] = holdersOfModule(stack, build, module).map((holder) => startIn(holder, command))
  if (first) return others.every((each) => each === first) ? first : 'unknown'
  if (mayBeUnseen(stack, build, module)) return 'unknown'
  if (packagesLackedBy(stack, build, command)[0]) return 'undeclared'
  const { missesRocm, leadsOutside } = closureOf(stack, build)
  const [top = ''] = module.split('/')
  const isOfWheel = placementOf(build).isSitePackages && command.file === null
  const mayBeOthers = !isOfWheel || (leadsOutside && !missesRocm && normalisedName(top) !== build.name)
  if (mayBeOthers && !holdersOfModule(stack, build, top)[0]) return 'unknown'
  return missesRocm ? 'not-ingested' : 'no-module'
}
