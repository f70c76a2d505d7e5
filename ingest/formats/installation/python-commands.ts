// The commands that start a Python function, and the functions that their modules lack.
import { posix } from 'node:path'
import type { parser } from '@lezer/python'
import { compareText, oncePerText, sortedDistinct } from '@/lib/collections'
import { placementOf } from '@/lib/ecosystems'
import type { Formatted } from '@/lib/ecosystems/ecosystem'
import type { Command, Scripts } from '@/lib/facts'
import { callOf, moduleAt, type ModuleFile } from '@/lib/release/installing/python-paths'
import { isUncallable, type Site } from './python-names'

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
    const { parser } = this
    if (!parser) return []
    const bySite = new Map<string, Map<string, (ModuleFile & { file: string })[]>>()
    for (const file of files) {
      const found = moduleAt(file, build)
      if (!found) continue
      const modules = bySite.get(found.site) ?? new Map<string, (ModuleFile & { file: string })[]>()
      bySite.set(found.site, modules.set(found.module, [...(modules.get(found.module) ?? []), { ...found, file }]))
    }
    let steps = 0
    const treeOf = oncePerText((text) => parser.parse(text).topNode)
    return [...bySite.values()].map((modules) => ({
      treeOf,
      mayStep: () => ++steps < MOST_STEPS,
      sourceOf: (module) => {
        const [only, other] = modules.get(module) ?? []
        const text = only && !other ? this.sources.get(only.file) : undefined
        return only && (text === undefined ? null : { text, isPackage: only.isPackage })
      },
    }))
  }

  facts(files: string[], build: Formatted): Pick<Scripts, 'commands' | 'uncallable'> {
    const lists = [...this.listed].sort(([a], [b]) => compareText(a, b))
    const listed = lists.flatMap(([, commands]) => commands)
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
    const made = lists.flatMap(([file, commands]) =>
      file === CONDA_LINK || (placementOf(build).isSitePackages && OF_WHEEL.test(file)) ? commands : [],
    )
    const commands = [...made, ...scripts].slice(0, MOST_COMMANDS)
    const sites = this.sitesOf(files, build)
    // A distro may put the script into another package than the module and its list.
    const uncallable = [...commands, ...listed].filter(({ module, callable }) => {
      const path = module.replaceAll('.', '/')
      const holders = sites.filter((site) => site.sourceOf(path) !== undefined)
      return (
        callable !== null &&
        holders.length > 0 &&
        holders.every((site) => isUncallable(site, path, callable.split('.')))
      )
    })
    return {
      ...(commands.length > 0 && { commands }),
      ...(uncallable.length > 0 && { uncallable: sortedDistinct(uncallable.map(callOf)) }),
    }
  }
}
