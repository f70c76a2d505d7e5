/**
 * Base names of C++ symbols, read straight from the Itanium ABI's mangling (section 5.1), so that
 * checks stay pure and do not depend on a demangler.
 */

const STANDARD_NAMES: Record<string, string> = {
  t: 'std',
  a: 'std::allocator',
  b: 'std::basic_string',
  s: 'std::string',
  i: 'std::istream',
  o: 'std::ostream',
  d: 'std::iostream',
}
const SPECIAL_NAMES: Record<string, string> = {
  TV: 'vtable for ',
  TT: 'VTT for ',
  TI: 'typeinfo for ',
  TS: 'typeinfo name for ',
  GV: 'guard variable for ',
}
const DEEPEST = 64

class Mangled {
  at = 0
  constructor(readonly text: string) {}

  skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    const isThere = pattern.test(this.text)
    if (isThere) this.at = pattern.lastIndex
    return isThere
  }

  take(pattern: RegExp): string | null {
    const start = this.at
    return this.skip(pattern) ? this.text.slice(start, this.at) : null
  }

  identifier(): string | null {
    const length = this.take(/\d+/y)
    return length === null ? null : this.text.slice(this.at, (this.at += Number(length)))
  }

  /** Passes over template arguments or a nested name, up to and including the closing `E`. */
  skipGroup(depth: number): void {
    while (this.at < this.text.length && this.text[this.at] !== 'E') this.skipToken(depth + 1)
    this.skip(/E/y)
  }

  skipToken(depth: number): void {
    if (depth > DEEPEST) this.at = this.text.length
    else if (this.skip(/L_Z|D[Tt]|[INXJF]/y)) this.skipGroup(depth)
    else if (this.skip(/L(St)?/y)) {
      this.skipToken(depth + 1)
      this.skip(/[^E]*E/y)
    } else if (!this.skip(/[ST][0-9A-Z]*_|(A|Dv|Ut)\d*_|DF\d+[_b]|[DS].|\D/sy)) this.identifier()
  }

  component(previous: string): string | null {
    this.skip(/L/y)
    const name = this.identifier()
    if (name !== null) return name.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : name
    const code = this.take(/S[tabsiod]|C[1-3]|D[0-2]|[a-z][a-zA-Z]/y)
    if (code === null) return null
    const owner = previous.split('::').at(-1)
    if (code.startsWith('S')) return STANDARD_NAMES[code.charAt(1)] ?? null
    if (code.startsWith('C')) return owner ?? null
    return code.startsWith('D') ? `~${owner}` : `operator(${code})`
  }
}

export function isMangled(name: string): boolean {
  return name.startsWith('_Z')
}

export function isTensileKernel(name: string): boolean {
  return /^(Custom_)?Cijk_/.test(name)
}

/** With `mostParts`, the reading stops after so many namespaces and classes. */
export function mangledBaseName(name: string, mostParts = Infinity): string {
  const reader = new Mangled(name)
  const special = SPECIAL_NAMES[reader.take(/_Z(T[VTIS]|GV)?/y)?.slice(2) ?? ''] ?? ''
  const nested = reader.skip(/N[rVK]*[RO]?/y)
  const parts: string[] = []
  do {
    const part = reader.component(parts.at(-1) ?? '')
    if (part === null) break
    if (parts.push(part) >= mostParts) break
    while (reader.skip(/B/y)) reader.identifier()
    if (nested && reader.skip(/I/y)) reader.skipGroup(0)
  } while (nested || (parts.length === 1 && parts[0] === 'std'))
  return parts.length > 0 ? special + parts.join('::') : name
}

/** The mangled template arguments of the innermost class in a nested name that has any. */
export function ownerArguments(name: string): string {
  const reader = new Mangled(name)
  let found = ''
  for (reader.skip(/_ZN[rVK]*[RO]?/y); reader.component('owner') !== null;) {
    while (reader.skip(/B/y)) reader.identifier()
    const start = reader.at
    if (reader.skip(/I/y)) reader.skipGroup(0)
    if (reader.at > start && name[reader.at] !== 'E') found = name.slice(start, reader.at)
  }
  return found
}

/** A qualified name without its scope. */
export const lastPart = (name: string): string => name.slice(name.lastIndexOf(':') + 1)

/** C++ source text without its template arguments. */
export function withoutArguments(text: string): string {
  if (!text.includes('<')) return text
  let depth = 0
  return [...text]
    .filter((char) => (char === '<' ? depth++ < 0 : char === '>' && depth > 0 ? depth-- < 0 : depth === 0))
    .join('')
}

/** The base name of C++ source text such as `void ns::f<int>(char) const`. */
export function sourceBaseName(text: string): string {
  const plain = withoutArguments(text.replaceAll(/\[abi:\w+\]/g, '')).replace(/\((?!anonymous).*/s, '')
  return / for |\(anonymous/.test(plain) ? plain : plain.slice(plain.lastIndexOf(' ') + 1)
}

/**
 * A name without template arguments and parameters: `rocrand_host::detail::generate_kernel`.
 * Tensile's kernels spell their tuning parameters from `_MT<tile>` on, which is dropped likewise.
 */
export function baseName(name: string): string {
  if (isMangled(name)) return mangledBaseName(name)
  return isTensileKernel(name) ? name.slice(0, /_MT\d/.exec(name)?.index) : name
}
