// The libraries that a Python file opens. Nothing is run: a name stands for all that the file ever assigns to it.
import { posix } from 'node:path'
import type { parser } from '@lezer/python'
import { distinct } from '@/lib/collections'
import type { Opening } from '@/lib/facts'

type Node = ReturnType<typeof parser.parse>['topNode']

export const MAY_OPEN = /CDLL|LoadLibrary|dlopen|load_library|preload_shortnames/
const OPENS = /^(CDLL|PyDLL|LoadLibrary|dlopen|load_library)$/
const SAME_PATH = /^(str|fspath|abspath|realpath|normpath|resolve|absolute|as_posix|list|sorted|tuple)$/
const JOINS = /^(join|joinpath|(Pure)?(Posix)?Path|r?glob)$/
const LIBRARY = /(^|\/)lib[\w+.-]+\.so[.\d*]*$/
const ANY = '*'
/** What `find_library` gives starts with this. */
const SEARCHED = '?'
const MOST_VALUES = 64
const MOST_STEPS = 20_000

function childrenOf(node: Node | null | undefined): Node[] {
  const children: Node[] = []
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (/^[A-Z]/.test(child.name) && !/^(Comment|TypeDef)$/.test(child.name)) children.push(child)
  return children
}

function parentOf(path: string): string {
  const name = posix.basename(path)
  return name.includes(ANY) || name === '..' ? ANY : posix.dirname(path)
}

function combined(lists: string[][], join: (a: string, b: string) => string): string[] {
  const [first = [ANY], ...rest] = lists
  return rest.reduce((all, next) => all.flatMap((a) => next.map((b) => join(a, b))).slice(0, MOST_VALUES), first)
}

const joinedPath = (a: string, b: string): string => (/^\.?\//.test(b) ? b : `${a}/${b}`)

class Module {
  readonly calls: Node[] = []
  readonly strings: Node[] = []
  private readonly assigned = new Map<string, (Node | null)[]>()
  private readonly open = new Set<string>()
  private steps = 0

  constructor(
    private readonly file: string,
    private readonly source: string,
    top: Node,
  ) {
    const parameters = new Map<string, Node[]>()
    top.cursor().iterate(({ name, node }) => {
      if (name === 'String') this.strings.push(node)
      if (name === 'CallExpression') this.calls.push(node)
      if (!/^(Assign|For)Statement$|^FunctionDefinition$/.test(name)) return
      const [target, ...rest] = childrenOf(node)
      if (!target) return
      if (name === 'FunctionDefinition') parameters.set(this.text(target), childrenOf(rest[0]))
      else if (name === 'ForStatement') this.assign(target, rest[1]?.name === 'Body' ? rest[0] : null)
      else this.assign(target, rest[0]?.name === 'AssignOp' ? rest.at(-1) : null)
    })
    for (const call of this.calls) {
      const names = parameters.get(this.calleeOf(call))?.filter((each) => /^(?!self$|cls$)\w+$/.test(this.text(each)))
      for (const [at, value] of this.argumentsOf(call).plain.entries()) if (names?.[at]) this.assign(names[at], value)
    }
  }

  text({ from, to }: Node): string {
    return this.source.slice(from, to)
  }

  calleeOf({ firstChild: callee }: Node): string {
    const name = callee?.name === 'MemberExpression' ? callee.lastChild : callee
    return name ? this.text(name) : ''
  }

  argumentsOf(call: Node): { plain: Node[]; named: Map<string, Node> } {
    const all = childrenOf(call.lastChild)
    const first = all.findIndex(({ name }) => name === 'AssignOp')
    const pairs = all.flatMap(({ name }, at) => (name === 'AssignOp' ? [all.slice(at - 1, at + 2)] : []))
    const named = new Map(pairs.flatMap(([key, , value]) => (key && value ? [[this.text(key), value]] : [])))
    return { plain: first < 0 ? all : all.slice(0, first - 1), named }
  }

  private assign(target: Node, value: Node | null = null): void {
    const name = this.text(target)
    if (!this.assigned.get(name)?.push(value)) this.assigned.set(name, [value])
  }

  /** Of a list, the values of its items. */
  valuesOf(node: Node | null | undefined): string[] {
    if (!node || ++this.steps > MOST_STEPS || this.open.size > 20) return [ANY]
    const values = this.evaluated(node).map((value) => (value.length > 1024 ? ANY : value.replaceAll(/\*+/g, ANY)))
    return distinct(values).slice(0, MOST_VALUES)
  }

  private evaluated(node: Node): string[] {
    const parts = childrenOf(node)
    const values = (nodes: (Node | undefined)[]): string[][] => nodes.map((each) => this.valuesOf(each))
    switch (node.name) {
      case 'None':
        return []
      case 'Number':
        return [this.text(node)]
      case 'String':
        return [/^[rbu]?(["'])([^\\\n"'\0]*)\1$/i.exec(this.text(node))?.[2] ?? ANY]
      case 'FormatString': {
        const fields = node.getChildren('FormatReplacement')
        const texts = this.text(node)
          .replaceAll(/^\w+["']+|["']+$/g, '')
          .split(/\{[^}]*\}/)
        const pieces = texts.flatMap((text, at) => [
          [text],
          fields[at] ? this.valuesOf(childrenOf(fields[at])[0]) : [''],
        ])
        return combined(pieces, (a, b) => a + b)
      }
      case 'ParenthesizedExpression':
      case 'ArrayExpression':
      case 'TupleExpression':
        return parts.length > 0 ? values(parts).flat() : [ANY]
      case 'ConditionalExpression':
        return values([parts[0], parts.at(-1)]).flat()
      case 'BinaryExpression': {
        const sides = values([parts[0], parts.at(-1)])
        const operator = node.firstChild?.nextSibling ? this.text(node.firstChild.nextSibling) : ''
        if (operator === 'or') return sides.flat()
        return operator === '/'
          ? combined(sides, joinedPath)
          : operator === '+'
            ? combined(sides, (a, b) => a + b)
            : [ANY]
      }
      case 'CallExpression':
        return this.returned(node)
      default:
        return this.named(this.text(node), node)
    }
  }

  private named(name: string, node: Node): string[] {
    if (name === '__file__') return [`./${this.file}`]
    const module = /^([\w.]+)\.__file__$/.exec(name)?.[1]
    if (module) return [`${ANY}/${module.replaceAll('.', '/')}/__init__.py`]
    const [, many, count] = /\.parent(s\[(\d)\])?$/.exec(name) ?? [null, null]
    if (many !== null) {
      const above = (path: string, steps: number): string => (steps < 0 ? path : above(parentOf(path), steps - 1))
      const paths = this.valuesOf(many ? node.firstChild?.firstChild : node.firstChild)
      return paths.map((path) => above(path, Number(count ?? 0)))
    }
    if (this.open.has(name)) return [ANY]
    this.open.add(name)
    const values = (this.assigned.get(name) ?? [null]).flatMap((value) => this.valuesOf(value))
    this.open.delete(name)
    return values
  }

  private returned(call: Node): string[] {
    const name = this.calleeOf(call)
    const receiver = call.firstChild?.firstChild
    const isMethod =
      /^(resolve|absolute|as_posix|joinpath|r?glob)$/.test(name) && receiver && this.text(receiver) !== 'glob'
    const given = [...(isMethod ? [receiver] : []), ...this.argumentsOf(call).plain].map((each) => this.valuesOf(each))
    const [first = [ANY]] = given
    if (SAME_PATH.test(name)) return first
    if (JOINS.test(name) && receiver?.name !== 'String') return combined(given, joinedPath)
    if (name === 'dirname') return first.map(parentOf)
    return name === 'find_library' ? first.map((stem) => `${SEARCHED}lib${stem}`) : [ANY]
  }
}

function isUnconditional(node: Node): boolean {
  for (let above = node.parent; above; above = above.parent)
    if (/^(Body|Lambda|Conditional|Binary|\w+Comprehension)/.test(above.name)) return false
  return true
}

function openingsOf(module: Module, call: Node): Omit<Opening, 'file'>[] {
  const { plain, named } = module.argumentsOf(call)
  const when = isUnconditional(call) ? 'import' : 'later'
  // TheRock's `rocm_sdk.initialize_process` finds each library in its own wheels.
  const shortNames = named.get('preload_shortnames')
  if (shortNames) {
    const paths = module.valuesOf(shortNames).map((name) => `${ANY}/lib${name}.so${ANY}`)
    return paths.map((path) => ({ path, isSearched: false, isGlobal: true, when }))
  }
  const callee = module.calleeOf(call)
  if (!OPENS.test(callee)) return []
  const mode = named.get('mode') ?? plain[1]
  const isGlobal = mode !== undefined && !/^[\w.]*(RTLD_(LOCAL|NOW)|DEFAULT_MODE)$/.test(module.text(mode))
  // NumPy's `load_library` takes a name and a folder.
  const values = callee === 'load_library' && mode ? [ANY] : module.valuesOf(plain[0] ?? named.get('name'))
  return values.map((value) => ({
    path: value.replace(SEARCHED, ''),
    isSearched: value.startsWith(SEARCHED),
    isGlobal,
    when: values.length > 1 ? 'later' : when,
  }))
}

export async function openingsIn(file: string, source: string): Promise<Opening[]> {
  if (!MAY_OPEN.test(source)) return []
  const { parser } = await import('@lezer/python')
  const module = new Module(file, source, parser.parse(source).topNode)
  const opened = module.calls
    .flatMap((call) => openingsOf(module, call))
    .filter(({ path, isSearched }) => isSearched || /\.so[.\d*]*$|\*$/.test(path))
  // Where a name is computed, any that the file holds may be the one.
  const named = opened.some(({ path }) => posix.basename(path).includes(ANY))
    ? module.strings.map((each) => module.text(each).slice(1, -1)).filter((text) => LIBRARY.test(text))
    : []
  const all: Omit<Opening, 'file'>[] = [
    ...opened,
    ...named.map((path) => ({
      path: `${ANY}/${posix.basename(path)}`,
      isSearched: false,
      isGlobal: true,
      when: 'maybe' as const,
    })),
  ]
  return [...new Map(all.map((each) => [JSON.stringify(each), { file, ...each }])).values()].filter(
    ({ path }) => !path.includes('\0'),
  )
}
