import type { CodeLine } from './tokens'

/** What the preprocessor's output (`-E -dD`) tells that castxml's XML does not. */
export interface Preprocessed {
  paths: Set<string>
  /** The package's macros that stand at the end. The `text` of one with parameters starts with those. */
  macros: Map<string, CodeLine & { mayBeInteger: boolean; parameters?: string[] }>
  /** The package's own lines. */
  code: CodeLine[]
  /** The symbols that `asm` labels give to functions. */
  labels: Map<string, string>
}

/** What would end an enumerator early, is sure to be no integer, or differs from run to run. */
const NO_CONSTANT =
  /["{};.]|\[\[|\b(inline|static|extern|namespace|constexpr)\b|__(attribute__|LINE__|COUNTER__|DATE__|TIME__|TIMESTAMP__|FILE__)|_Pragma/
const MOST_NAMES = 256
const LABEL = /\b(\w+)\s*\((?:[^()]|\([^()]*\))*\)\s*(?:noexcept\s*)?(?:__asm__|__asm|asm)\s*\(\s*(?:""\s*)?"(\w+)"/

function isBalanced(body: string): boolean {
  let depth = 0
  for (const char of body) if ((depth += char === '(' ? 1 : char === ')' ? -1 : 0) < 0) return false
  return depth === 0
}

export function readPreprocessed(output: string, isOwn: (path: string) => boolean): Preprocessed {
  const found: Preprocessed = { paths: new Set(), macros: new Map(), code: [], labels: new Map() }
  const bodies = new Map<string, string>()
  let path = ''
  let row = 0
  let own = false
  let statement = ''
  for (const line of output.split('\n')) {
    row++
    if (line.startsWith('# ')) {
      row = parseInt(line.slice(2)) - 1
      path = unescaped(/^# \d+ "(.*)"/.exec(line)?.[1] ?? '')
      own = isOwn(path)
      found.paths.add(path)
    } else if (line.startsWith('#')) {
      const [, directive, name = '', rest = ''] = /^#(define|undef) (\w+)(.*)/.exec(line) ?? []
      const body = rest.startsWith(' ') ? rest.trim() : ''
      found.macros.delete(name)
      bodies.set(name, body)
      if (own && directive === 'define') {
        const parameters = /^\(([^)]*)\)/.exec(rest)?.[1]?.split(',').filter(Boolean)
        found.macros.set(name, { path, line: row, text: rest.trim(), mayBeInteger: body !== '', parameters })
      }
    } else if (own && line !== '') {
      found.code.push({ path, line: row, text: line })
      const statements = `${statement} ${line}`.split(';')
      statement = (statements.pop() as string).slice(-1024)
      for (const text of statements) {
        const [, name, symbol] = (/asm_*\s*\(\s*"/.test(text) && LABEL.exec(text.slice(-1024))) || []
        if (name && symbol) found.labels.set(name, symbol)
      }
    }
  }
  for (const [name, macro] of found.macros) macro.mayBeInteger &&= mayBeInteger(name, bodies)
  return found
}

function mayBeInteger(macro: string, bodies: Map<string, string>): boolean {
  const names = new Set([macro])
  for (const name of names) {
    const body = bodies.get(name) ?? ''
    if (NO_CONSTANT.test(body) || !isBalanced(body) || names.size > MOST_NAMES) return false
    for (const [word] of body.matchAll(/\b[A-Za-z_]\w*/g)) names.add(word)
  }
  return true
}

/** Line markers give each byte outside ASCII in octal. */
function unescaped(path: string): string {
  const bytes = path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)))
  return bytes === path ? path : Buffer.from(bytes, 'latin1').toString()
}
