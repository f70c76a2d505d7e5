// The commands that start a Python function, and the functions that their modules lack.
import { posix } from 'node:path'
import type { parser } from '@lezer/python'
import { compareText, oncePerText, sortedDistinct } from '@/lib/collections'
import { placementOf } from '@/lib/ecosystems'
import type { Formatted } from '@/lib/ecosystems/ecosystem'
import type { Command, Scripts } from '@/lib/facts'
import { callOf, moduleAt, type ModuleFile } from '@/lib/release/installing/python-paths'
import { callabilityOf, namesOf, redirects, type Site } from './python-names'

const ENTRY_POINTS = /(^|\/)[^/]+\.(dist|egg)-info\/entry_points\.txt$/
const OF_WHEEL = /^[^/]+\.dist-info\/[^/]+$/
/** conda makes the commands of a `noarch` package when it installs it. */
const CONDA_LINK = 'info/link.json'
const LAUNCHER = /(^|\/)(s?bin|python-scripts|[^/]+\.data\/scripts)\/[^/]+$/
const LARGEST_LAUNCHER = 2 ** 12
const MOST_COMMANDS = 1000
const MOST_STEPS = 5000
/** A file that lists the commands can come after their modules. PyTorch has about half as much. */
const MOST_KEPT = 2 ** 26

/** In characters: the names are stored with each package, and must cost little to find. */
const LARGEST_NAMED = 2 ** 17
const MOST_READ = 2 ** 20
const MOST_NAMES = 2 ** 14

export function listsCommands(path: string): boolean {
  return ENTRY_POINTS.test(path) || path === CONDA_LINK
}

/** packaging.python.org/en/latest/specifications/entry-points */
function commandOf(line: string): Command[] {
  const [, name, module, callable = null] =
    /^([^#;=[][^=]*)=\s*([\w.]+)\s*(?::\s*([\w.]+)\s*)?(?:\[|$)/.exec(line) ?? []
  return name && module ? [{ name: name.trim(), file: null, module, callable }] : []
}

function commandsIn(file: string, text: string): Command[] {
  if (file === CONDA_LINK) {
    const list = /"entry_points"\s*:\s*\[((?:\s*"[^"]*"\s*,?)*)/.exec(text)?.[1] ?? ''
    return [...list.matchAll(/"([^"]*)"/g)].flatMap(([, line = '']) => commandOf(line.trim()))
  }
  let section = ''
  return text
    .split('\n')
    .map((line) => line.trim())
    .flatMap((line) => {
      if (line.startsWith('[')) section = line
      return /^\[(console|gui)_scripts\]$/.test(section) ? commandOf(line) : []
    })
}

/** What the scripts of pip, conda-build and their like call. One that moves `sys.path` may get another module. */
function launchedBy(file: string, text: string): Command[] {
  if (/sys\.path|addsitedir|PYTHONPATH|\bexcept\b|^\s*def /m.test(text)) return []
  const [, first, rest = ''] =
    /^(?: {4}|\t)?(?:sys\.exit\(|raise SystemExit\()?(\w+)((?:\.\w+)*)\(\)\)?\s*$/m.exec(text) ?? []
  const imports = [...text.matchAll(/^from ([a-z_][\w.]*) import (\w+)\s*$/gim)].filter(([, , name]) => name === first)
  const module = imports.length === 1 && imports[0]?.[1]
  return module ? [{ name: posix.basename(file), file, module, callable: `${first}${rest}` }] : []
}

function redirectingIn(site: Site): string[] {
  return site.modules.filter((module) => {
    const source = site.sourceOf(module)
    return source?.isPackage && redirects(source.text)
  })
}

/** Another package's command most likely calls a module near the top. */
function namesIn(sites: Site[]): NonNullable<Scripts['moduleNames']> {
  const depthOf = (module: string): number => module.split('/').length
  const modules = sortedDistinct(sites.flatMap((site) => site.modules)).filter((each) => /^[\w/]+$/.test(each))
  let read = 0
  let kept = 0
  return modules
    .sort((a, b) => depthOf(a) - depthOf(b))
    .flatMap((module) => {
      const [site, other] = sites.filter((each) => each.sourceOf(module) !== undefined)
      const size = site?.sourceOf(module)?.text.length ?? 0
      if (!site || other || size > LARGEST_NAMED || (read += size + 1000) > MOST_READ || kept > MOST_NAMES) return []
      const names = namesOf(site, module)?.join(' ')
      if (names === undefined || names.length > MOST_NAMES / 4) return []
      kept += module.length + names.length
      return { module, names }
    })
}

export class PythonCommands {
  private readonly sources = new Map<string, string>()
  private kept = 0
  private readonly listed = new Map<string, Command[]>()
  private readonly launchers: Command[] = []
  /** The scripts of setuptools, which look their function up by the command's name. */
  private readonly lookers: { file: string; name: string }[] = []
  private parser: typeof parser | undefined

  async addList(file: string, text: string): Promise<void> {
    this.listed.set(file, commandsIn(file, text).slice(0, MOST_COMMANDS))
    this.parser ??= (await import('@lezer/python')).parser
  }

  async addSource(file: string, text: string): Promise<void> {
    if (file.endsWith('.py') && (this.kept += text.length) <= MOST_KEPT) this.sources.set(file, text)
    if (!LAUNCHER.test(file) || text.length > LARGEST_LAUNCHER) return
    const name = /load_entry_point\('[^']*', '(?:console|gui)_scripts', '([^']+)'\)/.exec(text)?.[1]
    if (name) this.lookers.push({ file, name })
    else this.launchers.push(...launchedBy(file, text))
    if (this.launchers.length > 0) this.parser ??= (await import('@lezer/python')).parser
  }

  /** A package can have its modules once for each Python. */
  private sitesOf(files: string[], build: Formatted): Site[] {
    const bySite = new Map<string, Map<string, ModuleFile[]>>()
    for (const file of files) {
      const found = moduleAt(file, build)
      if (!found) continue
      const modules = bySite.get(found.site) ?? new Map<string, ModuleFile[]>()
      bySite.set(found.site, modules.set(found.module, [...(modules.get(found.module) ?? []), found]))
    }
    let steps = 0
    // Only a command's module is parsed, and each command has loaded the parser.
    const treeOf = oncePerText((text) => (this.parser as typeof parser).parse(text).topNode)
    return [...bySite.values()].map((modules) => ({
      modules: [...modules.keys()],
      treeOf,
      mayStep: () => ++steps < MOST_STEPS,
      sourceOf: (module) => {
        const [only, other] = modules.get(module) ?? []
        const text = only && !other ? this.sources.get(only.file) : undefined
        return only && (text === undefined ? null : { text, isPackage: only.isPackage })
      },
    }))
  }

  facts(
    files: string[],
    build: Formatted,
  ): Pick<Scripts, 'commands' | 'callable' | 'uncallable' | 'redirecting' | 'moduleNames'> {
    const byFile = [...this.listed].sort(([a], [b]) => compareText(a, b))
    const listed = byFile.flatMap(([, commands]) => commands)
    const held = new Set(files)
    // A script finds the modules beside it first.
    const isShadowed = ({ file, module }: Command): boolean =>
      ['.py', '/__init__.py'].some((end) => held.has(posix.join(file ?? '', '..', module.replace(/\..*/, '') + end)))
    const scripts = [
      ...this.launchers.filter((each) => held.has(each.file ?? '') && !isShadowed(each)),
      ...this.lookers.flatMap(({ file, name }) => {
        const [only, other] = listed.filter((each) => each.name === name)
        return only && (!other || callOf(other) === callOf(only)) ? { ...only, file } : []
      }),
    ].sort((a, b) => compareText(a.file ?? '', b.file ?? ''))
    const made = byFile.flatMap(([file, commands]) =>
      file === CONDA_LINK || (placementOf(build).isSitePackages && OF_WHEEL.test(file)) ? commands : [],
    )
    const commands = [...made, ...scripts].slice(0, MOST_COMMANDS)
    const sites = this.sitesOf(files, build)
    // A distro may put the script into another package than the module and its list.
    const judged = [...commands, ...listed.slice(0, MOST_COMMANDS)].flatMap((command) => {
      const path = command.module.replaceAll('.', '/')
      const found = sites
        .filter((site) => site.sourceOf(path) !== undefined)
        .map((site) => callabilityOf(site, path, command.callable?.split('.') ?? []))
      return command.callable !== null && found[0] ? { call: callOf(command), found } : []
    })
    const callsThatAre = (wanted: string): string[] =>
      sortedDistinct(judged.flatMap(({ call, found }) => (found.every((each) => each === wanted) ? call : [])))
    const lists = {
      commands,
      callable: callsThatAre('callable'),
      uncallable: callsThatAre('uncallable'),
      redirecting: sortedDistinct(sites.flatMap(redirectingIn)),
      moduleNames: namesIn(sites),
    }
    return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0))
  }
}
