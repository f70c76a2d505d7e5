// Whether importing a module is sure to leave a name without anything to call.
import { posix } from 'node:path'
import type { Node } from './python-module'

/** Ways to make a module's names at run time. */
const DYNAMIC =
  /\b(globals|locals|vars)\(\)|(?<![.\w])exec(file)?\(|\b(f_globals|__globals__|global_enum)\b|(modules|import_module|__import__)[^\n]{0,9}__(name|spec|package)__/
/** Ways to send an import elsewhere. */
const REDIRECTS =
  /modules(\[.*\] *=[^=]|\.(setdefault|update))|meta_path|__path__\s*(\+?=|\.|\[)|apipkg|__class__ *=[^=]/
const AS_PROGRAM = /^if\s+__name__\s*==\s*(["'])__main__\1\s*:/
const MOST_HOPS = 8

/** The modules of one site-packages folder, each as a path without an ending. */
export interface Site {
  treeOf(text: string): Node
  /** False once too much has been followed. */
  mayStep(): boolean
  /** Null for a module that is there and cannot be read, as an extension. */
  sourceOf(module: string): { text: string; isPackage: boolean } | null | undefined
}

/** Where a statement takes a name from. */
interface Origin {
  module: string
  name: string
}

/** Null where the name may be bound in some other way than by these imports. */
function originsOf(site: Site, module: string, name: string): Origin[] | null {
  const source = site.sourceOf(module)
  if (!source) return null
  const { text, isPackage } = source
  const origins: Origin[] = []
  let isBound = false
  const textOf = ({ from, to }: Node): string => text.slice(from, to)

  function addImport(statement: Node): void {
    const plain = textOf(statement).replaceAll(/#.*|[\\()]/g, ' ')
    const [, dots = '', from, names = ''] = /^(?:from\s*(\.*)\s*([\w.]*)\s*\b)?\s*import\b(.*)/s.exec(plain) ?? []
    const start = dots ? posix.join(module, '../'.repeat(dots.length - Number(isPackage))) : ''
    for (const [taken = '', alias = taken.split('.')[0]] of names
      .split(',')
      .map((each) => each.trim().split(/\s+as\s+/))) {
      if (alias !== name && taken !== '*') continue
      if (from === undefined) isBound = true
      else
        origins.push({
          module: posix.join(start, ...from.split('.')).replace(/\/$/, ''),
          name: taken === '*' ? name : taken,
        })
    }
  }

  function visit(node: Node, isInner: boolean): void {
    const kind = node.name
    if (node.type.isError) isBound = true
    else if (kind === 'ImportStatement') {
      if (!isInner) addImport(node)
    } else if (kind === 'VariableName') {
      const parent = node.parent?.name ?? ''
      const isUse = /^(CallExpression|MemberExpression|ArgList)$/.test(parent)
      const isOuter = !isInner || parent === 'ScopeStatement'
      isBound ||= isOuter && (textOf(node) === '__getattr__' || (textOf(node) === name && !isUse))
    } else if (!(kind === 'Body' && node.parent?.name === 'IfStatement' && isProgramOnly(node))) {
      const isScope = /^(Function|Class)Definition$/.test(kind)
      for (let child = node.firstChild; child && !isBound; child = child.nextSibling)
        visit(child, isInner || (isScope && child.name !== 'VariableName'))
    }
  }
  const isProgramOnly = (body: Node): boolean =>
    body.parent?.getChild('Body')?.from === body.from && AS_PROGRAM.test(textOf(body.parent))

  const own = posix.basename(module)
  if (DYNAMIC.test(text) || [`setattr(${own},`, `${own}.__dict__`].some((each) => text.includes(each))) return null
  visit(site.treeOf(text), false)
  return isBound ? null : origins
}

/** `attributes` lead from a module to what is called. */
export function isUncallable(site: Site, module: string, attributes: string[], hops = 0): boolean {
  const [name, ...rest] = attributes
  const steps = module.split('/')
  const interferes = (_: string, at: number): boolean => {
    const above = site.sourceOf(steps.slice(0, at + 1).join('/'))
    const sets = (text: string): boolean => name !== undefined && text.includes(`.${name} =`)
    return above === null || (above !== undefined && (REDIRECTS.test(above.text) || sets(above.text)))
  }
  if (!site.mayStep() || hops > MOST_HOPS || steps.some(interferes)) return false
  // A module itself cannot be called.
  if (name === undefined) return site.sourceOf(module) !== undefined
  const origins = originsOf(site, module, name)?.filter((each) => each.module !== module || each.name !== name)
  if (!origins) return false
  const submodule = `${module}/${name}`
  // The files below a folder without `__init__.py` are not looked at.
  const isInSubmodule =
    site.sourceOf(submodule) === undefined
      ? rest.length > 0 && site.sourceOf(module)?.isPackage
      : !isUncallable(site, submodule, rest, hops + 1)
  return !isInSubmodule && origins.every((each) => isUncallable(site, each.module, [each.name, ...rest], hops + 1))
}
