// Whether importing a module leaves something to call under a name.
import { posix } from 'node:path'
import { sortedDistinct } from '@/lib/collections'
import type { Node } from './python-module'

/** Ways to make a module's names at run time. */
const DYNAMIC =
  /\b(globals|locals|vars)\(\)|(?<![.\w])exec(file)?\(|\b(f_globals|__globals__|global_enum)\b|(modules|import_module|__import__)[^\n]{0,9}__(name|spec|package)__/
/** Ways to send an import elsewhere. */
const REDIRECTS =
  /modules(\[.{0,200}\] *=[^=]|\.(setdefault|update))|meta_path|__path__\s*(\+?=|\.|\[)|apipkg|__class__ *=[^=]/
/** A helper that is given the module's name can fill it. */
const HANDS_ITSELF_OVER = /^(?!print|.*(getLogger|warn))[\w.]+\(\s*__name__\b/m
/** A module that runs its program on import may exit before the function is looked up. */
const RUNS_ITSELF = /^((sys\.)?exit\(|raise SystemExit|os\.exec)|^\w+\(\)\s*(?![^])/m
const AS_PROGRAM = /^if\s+__name__\s*==\s*(["'])__main__\1\s*:/
const MOST_HOPS = 8

interface Source {
  text: string
  isPackage: boolean
}

/** The modules of one site-packages folder, each as a path without an ending. */
export interface Site {
  modules: string[]
  treeOf(text: string): Node
  /** False once too much has been followed. */
  mayStep(): boolean
  /** Null for a module that is there and cannot be read, as an extension. */
  sourceOf(module: string): Source | null | undefined
}

/** Where a statement takes a name from. */
interface Origin {
  module: string
  name: string
}

export function redirects(text: string): boolean {
  return REDIRECTS.test(text)
}

function isDynamic(module: string, text: string): boolean {
  const own = posix.basename(module)
  return (
    [DYNAMIC, HANDS_ITSELF_OVER, RUNS_ITSELF].some((pattern) => pattern.test(text)) ||
    [`setattr(${own},`, `${own}.__dict__`].some((each) => text.includes(each))
  )
}

/** The imports that may bind a name, unless the module does so itself. */
function originsOf(
  site: Site,
  { text, isPackage }: Source,
  module: string,
  name: string,
): Origin[] | 'callable' | 'unknown' {
  const origins: Origin[] = []
  let isBound = false
  let isOpen = false
  const textOf = ({ from, to }: Node): string => text.slice(from, to)

  function addImport(statement: Node): void {
    const plain = textOf(statement).replaceAll(/#.*|[\\()]/g, ' ')
    const [, dots = '', from, names = ''] = /^(?:from\s*(\.*)\s*([\w.]*)\s*\b)?\s*import\b(.*)/s.exec(plain) ?? []
    const start = dots ? posix.join(module, '../'.repeat(dots.length - Number(isPackage))) : ''
    for (const [taken = '', alias = taken.split('.')[0]] of names
      .split(',')
      .map((each) => each.trim().split(/\s+as\s+/))) {
      isOpen ||= alias === '__getattr__'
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
    if (node.type.isError) isOpen = true
    else if (kind === 'ImportStatement') {
      if (!isInner) addImport(node)
    } else if (kind === 'VariableName') {
      const parent = node.parent?.name ?? ''
      const isUse = /^(CallExpression|MemberExpression|ArgList)$/.test(parent)
      const isOuter = !isInner || parent === 'ScopeStatement'
      isOpen ||= isOuter && textOf(node) === '__getattr__'
      isBound ||= isOuter && textOf(node) === name && !isUse
    } else if (!(kind === 'Body' && node.parent?.name === 'IfStatement' && isProgramOnly(node))) {
      const isScope = /^(Function|Class)Definition$/.test(kind)
      for (let child = node.firstChild; child && !isBound; child = child.nextSibling)
        visit(child, isInner || (isScope && child.name !== 'VariableName'))
    }
  }
  const isProgramOnly = (body: Node): boolean =>
    body.parent?.getChild('Body')?.from === body.from && AS_PROGRAM.test(textOf(body.parent))

  visit(site.treeOf(text), false)
  if (isBound) return 'callable'
  return isOpen ? 'unknown' : origins
}

type Callability = 'callable' | 'uncallable' | 'unknown'

/** Whether a module, or a package above it, may change what an import of it gives. */
function isMeddledWith(site: Site, module: string, assignment: RegExp): boolean {
  return module.split('/').some((_, at, steps) => {
    const above = site.sourceOf(steps.slice(0, at + 1).join('/'))
    return above === null || (above !== undefined && (redirects(above.text) || assignment.test(above.text)))
  })
}

/** `attributes` lead from a module to what is called. */
export function callabilityOf(site: Site, module: string, attributes: string[], hops = 0): Callability {
  const [name, ...rest] = attributes
  const source = site.sourceOf(module)
  if (!source || !site.mayStep() || hops > MOST_HOPS) return 'unknown'
  // A module itself cannot be called.
  if (name === undefined)
    return isDynamic(module, source.text) || isMeddledWith(site, module, /__call__/) ? 'unknown' : 'uncallable'
  const origins = originsOf(site, source, module, name)
  if (typeof origins === 'string') return origins
  const found = origins
    .filter((each) => each.module !== module || each.name !== name)
    .map((each) => callabilityOf(site, each.module, [each.name, ...rest], hops + 1))
  if (site.sourceOf(`${module}/${name}`) !== undefined)
    found.push(callabilityOf(site, `${module}/${name}`, rest, hops + 1))
  // The files below a folder without `__init__.py` are not looked at.
  else if (rest.length > 0 && source.isPackage) found.push('unknown')
  if (found.includes('callable')) return 'callable'
  const isOpen =
    found.includes('unknown') ||
    isDynamic(module, source.text) ||
    isMeddledWith(site, module, new RegExp(`\\.${name} =`))
  return isOpen ? 'unknown' : 'uncallable'
}

const STRING_OR_COMMENT = /#.*|("{3}|'{3})(?:\\[^]|(?!\1)[^\\])*\1?|(["'])(?:\\[^]|(?!\2)[^\\\n])*\2?/g
const DEFINITION = /^(?:async +)?(?:def|class) +(\w+).*(?:\n(?:[ \t)].*)?$)*/gm

/** Every name that a module may have, and some more, found without parsing it. Null if its text does not tell. */
export function namesOf(site: Site, module: string): string[] | null {
  const text = site.sourceOf(module)?.text
  if (
    text === undefined ||
    isDynamic(module, text) ||
    isMeddledWith(site, module, new RegExp(`\\b${posix.basename(module)}\\.\\w+ =[^=]`))
  )
    return null
  const code = text.replaceAll('\r', '').replaceAll(STRING_OR_COMMENT, '')
  const globals = code.match(/\bglobal .*/g) ?? []
  const outer = [code.replaceAll(DEFINITION, '$1'), ...globals].join('\n')
  return /\bimport\s*\*|\b__getattr__\b/.test(outer) ? null : sortedDistinct(outer.match(/(?<![.\w])[a-z_]\w*/gi) ?? [])
}
