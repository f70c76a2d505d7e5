// Whether Python finds a module among a package and those that it requires, and a command its function.
import { oncePer } from '../../collections'
import { placementOf } from '../../ecosystems'
import { normalisedName } from '../../ecosystems/wheel/markers'
import type { Command } from '../../facts'
import type { AttributedBuild } from '../attribution'
import { buildsBy, type Stack } from '../stack'
import type { Presence } from './presence'
import { callOf, moduleAt, siteOf } from './python-paths'
import { closureOf, declaresDependencies } from './relations'

/** The modules of Python's own that have a function to start. */
const STANDARD = new Set(
  `ast asyncio base64 builtins cProfile calendar code compileall dis doctest ensurepip gzip http idlelib inspect json
  lib2to3 os pdb pickle platform profile py_compile pydoc runpy site sqlite3 sys sysconfig tarfile timeit tkinter
  tokenize trace unittest uuid venv webbrowser zipapp zipfile`.split(/\s+/),
)

/** As paths without an ending. */
const modulesOf = oncePer((build: AttributedBuild) => {
  const paths = build.installation?.files.names() ?? []
  const isPathFile = (path: string): boolean =>
    path.endsWith('.pth') && siteOf(path, build) === path.replace(/[^/]*$/, '')
  return {
    modules: new Set(paths.flatMap((path) => moduleAt(path, build)?.module ?? [])),
    hasPathFile: paths.some(isPathFile),
  }
})

const shipping = buildsBy((build) => modulesOf(build).modules)

/** Whether or not they come with the package that imports it. */
export function packagesWithModule(stack: Stack, module: string): AttributedBuild[] {
  return shipping(stack, module.replaceAll('.', '/'))
}

function holdersOfModule(stack: Stack, build: AttributedBuild, module: string): AttributedBuild[] {
  return packagesWithModule(stack, module).filter((each) => closureOf(stack, build).builds.has(each))
}

/** The module has to hold code, which a namespace package does not. */
export function presenceOfModule(stack: Stack, build: AttributedBuild, { module, file }: Command): Presence {
  const { builds, missesRocm, leadsOutside } = closureOf(stack, build)
  if (holdersOfModule(stack, build, module)[0]) return 'present'
  const [top = ''] = module.split('.')
  // A .pth file can add any folder or importer.
  if (STANDARD.has(top) || [...builds].some((each) => modulesOf(each).hasPathFile)) return 'outside'
  // `dependency-undeclared` tells of that.
  if (declaresDependencies(build) && packagesWithModule(stack, module)[0]) return 'outside'
  const isOfWheel = placementOf(build).isSitePackages && file === null
  const mayBeOthers = !isOfWheel || (leadsOutside && !missesRocm && normalisedName(top) !== build.name)
  if (mayBeOthers && !holdersOfModule(stack, build, top)[0]) return 'outside'
  return missesRocm ? 'unknown' : 'absent'
}

export function lacksFunction(stack: Stack, build: AttributedBuild, command: Command): boolean {
  const holders = holdersOfModule(stack, build, command.module)
  return (
    holders.length > 0 && holders.every((each) => each.installation?.scripts?.uncallable?.includes(callOf(command)))
  )
}
