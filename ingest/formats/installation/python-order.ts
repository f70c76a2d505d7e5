// Which of a package's own libraries Python has to load before it gets to an opening.
import { posix } from 'node:path'
import { groupBy, sortedDistinct } from '@/lib/collections'
import type { Opening } from '@/lib/facts'
import { openingsIn, type Placed } from './python'

const IMPORTING = /^.*import(?: *\([^)]{0,9999}|(?:.*\\\r?\n)*.*)/gm
const UNCONDITIONAL = /^(?:from +([\w.]+) +)?import +([\w., *]+)/gm
const LONG_STRING = /("""|''')[^]*?\1/g
const IMPORTS_ANYTHING = /import_module|__import__|\b(pkgutil|runpy|exec|exec_module)\b/
const EXTENSION = /(\.cpython-[\w-]+|\.abi3)?\.so$/

interface Source {
  openings: Placed[]
  /** The modules that it imports whenever it runs, as paths with no suffix. */
  imports: { path: string; at: number }[]
  importsAnything: boolean
}

function importsIn(file: string, source: string): Source['imports'] {
  const code = source.replaceAll(LONG_STRING, ({ length }) => ' '.repeat(length))
  return [...code.matchAll(UNCONDITIONAL)].flatMap(({ 1: from = '', 2: names = '', index: at }) => {
    const dots = from.search(/[^.]|$/)
    const top = dots > 0 ? posix.join(file, '../'.repeat(dots)) : ''
    return ['', ...names.split(',')].map((name) => ({
      path: posix.join(top, ...from.split('.'), ...name.trim().replace(/ .*/, '').split('.')),
      at,
    }))
  })
}

export class PythonFiles {
  private readonly sources = new Map<string, Source>()
  /** Every word of a line that may import something. */
  private readonly mentioned = new Set<string>()

  async add(file: string, source: string): Promise<void> {
    const openings = await openingsIn(file, source)
    for (const lines of source.match(IMPORTING) ?? [])
      for (const word of lines.match(/\w+/g) ?? []) this.mentioned.add(word)
    const matters = openings.length > 0 || file.endsWith('/__init__.py')
    const imports = matters ? importsIn(file, source) : []
    this.sources.set(file, { openings, imports, importsAnything: matters && IMPORTS_ANYTHING.test(source) })
  }

  /** A module that its package does not import can only run after that package's `__init__.py`. */
  private runBefore(file: string): Source[] {
    const name = posix.basename(file, '.py')
    if (name === '__init__' || !file.endsWith('.py') || this.mentioned.has(name)) return []
    const start = this.sources.get(posix.join(file, '../__init__.py'))
    return start && !start.importsAnything ? [start] : []
  }

  openings(files: string[]): Opening[] {
    const extensions = groupBy(
      files.filter((file) => EXTENSION.test(file)),
      (file) => file.replace(EXTENSION, ''),
    )
    const imported = ({ imports }: Source, until: number): string[] =>
      imports.flatMap(({ path, at }) => (at < until ? (extensions.get(path) ?? []) : []))
    const loaded = (source: Source): string[] => [
      ...imported(source, Infinity),
      ...source.openings.flatMap(({ path, when }) =>
        when === 'import' && path.startsWith('./') ? posix.normalize(path) : [],
      ),
    ]
    const isAllRead = files.every((file) => !file.endsWith('.py') || this.sources.has(file))
    return [...this.sources.values()].flatMap((source) =>
      source.openings.map(({ at, ...opening }) => {
        const earlier = isAllRead ? this.runBefore(opening.file) : []
        const after = sortedDistinct([...imported(source, at), ...earlier.flatMap(loaded)])
        return after.length > 0 ? { ...opening, after } : opening
      }),
    )
  }
}
