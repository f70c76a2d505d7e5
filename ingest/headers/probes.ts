// What castxml does not write, the compiler is asked in declarations that follow the headers.
import type { CType } from '@/lib/facts/declarations'
import { MAIN } from './parser'
import type { XmlNode } from './xml'

const PREFIX = 'rocm_health_probe_'

/** Each gives one line of source, which declares `name` with the answer as its value or in its symbol. */
const PROBES = {
  value: (name: string, constant: string) =>
    `enum { ${name} = (__int128)(${constant}) < 0 ? (long long)(${constant}) : 0 }; enum { ${name}_u = (unsigned long long)(${constant}) };`,
  size: (name: string, type: string) => `enum { ${name} = sizeof(${type}) };`,
  ownSize: (name: string, type: string) =>
    `struct ${name}_s : ${type} { char next; }; enum { ${name} = __builtin_offsetof(${name}_s, next) };`,
  trivial: (name: string, type: string) => {
    const from = [`const ${type}&`, `${type}&&`].map((source) => `(${type}, ${source})`)
    const each = from.map((pair) => `(__is_trivially_constructible${pair} || !__is_constructible${pair})`)
    return `enum { ${name} = __has_trivial_destructor(${type}) && ${each.join(' && ')} && (${from.map((pair) => `__is_constructible${pair}`).join(' || ')}) };`
  },
  mangled: (name: string, expression: string) =>
    `__attribute__((overloadable)) void ${name}(__typeof__(${expression}) *);`,
}

/** The questions that a unit's conversion had, and once the compiler has seen them, the answers. */
export class Probes {
  private readonly lines = new Map<string, { name: string; line: string }>()
  /** Undefined for a question that the compiler refused. */
  private readonly answers = new Map<string, string | undefined>()
  private runs = 0

  /** `settled` gathers the questions that any unit of the package got an answer to. */
  constructor(private readonly settled: Set<string>) {}

  ask(kind: keyof typeof PROBES, subject: string): string | undefined {
    // What has no name that a program could write cannot be asked about.
    if (/[{@;\n]|\((unnamed|anonymous|lambda)/.test(subject)) return undefined
    const key = `${kind} ${subject}`
    const name = this.lines.get(key)?.name ?? `${PREFIX}${this.lines.size}`
    this.lines.set(key, { name, line: PROBES[kind](name, subject) })
    const answer = this.answers.get(name)
    return kind === 'value' && answer === '0' ? this.answers.get(`${name}_u`) : answer
  }

  /**
   * Whether a run of the compiler can add to the facts. What an earlier unit settled is among them already, and after
   * the first run only a size or a value can show more.
   */
  get isOpen(): boolean {
    return [...this.lines].some(
      ([key, { name }]) =>
        !this.settled.has(key) && !this.answers.has(name) && (this.runs === 0 || /^(size|value) /.test(key)),
    )
  }

  source(): string[] {
    return [...this.lines.values()].map(({ line }) => line)
  }

  /** `refused` are the indexes of the lines that had errors. */
  answer(nodes: Map<string, XmlNode>, refused: ReadonlySet<number>): void {
    this.runs++
    const [main] = [...nodes].find(([, node]) => node.tag === 'File' && node.attributes.name === MAIN) ?? []
    for (const node of nodes.values()) {
      if (!/^(Enumeration|Function)$/.test(node.tag) || node.reference('file') !== main) continue
      const { name = '', init, mangled } = (node.tag === 'Enumeration' ? node.children[0] : node)?.attributes ?? {}
      const answer = init ?? mangled?.slice(mangled.indexOf(name) + name.length)
      if (name.startsWith(PREFIX) && answer && !refused.has(parseInt(name.slice(PREFIX.length))))
        this.answers.set(name, answer)
    }
    for (const [key, { name }] of this.lines) {
      if (this.answers.get(name) === undefined) this.answers.set(name, undefined)
      else this.settled.add(key)
    }
  }
}

/** By their codes in a mangled name (Itanium C++ ABI, 5.1.5.2). Only 64-bit machines run ROCm. */
const ELEMENTS: Record<string, [name: string, size: number]> = {
  b: ['bool', 1],
  c: ['char', 1],
  a: ['signed char', 1],
  h: ['unsigned char', 1],
  s: ['short', 2],
  t: ['unsigned short', 2],
  i: ['int', 4],
  j: ['unsigned int', 4],
  l: ['long', 8],
  m: ['unsigned long', 8],
  x: ['long long', 8],
  y: ['unsigned long long', 8],
  f: ['float', 4],
  d: ['double', 8],
  e: ['long double', 16],
  g: ['__float128', 16],
  Dh: ['__fp16', 2],
  DF16_: ['_Float16', 2],
  DF16b: ['__bf16', 2],
  u6__bf16: ['__bf16', 2],
}
const ELEMENT = Object.keys(ELEMENTS).join('|')
const PART = new RegExp(
  `(?:Dv(\\d+)_|C)(${ELEMENT})|D([BU])(\\d+)_|[ST][0-9A-Z]*_|A\\d*_|DF\\d+[_b]|L\\w\\d+E|(\\d+)|.`,
  'y',
)

const powerOfTwo = (least: number): number => 2 ** Math.ceil(Math.log2(Math.max(1, least)))

/** The vector, complex and bit-precise types in a mangled type. The mangling spells each once, where it first occurs. */
export function extendedTypesIn(mangled: string): CType[] {
  const found: CType[] = []
  PART.lastIndex = 0
  for (let match; (match = PART.exec(mangled));) {
    const [, count, code = '', sign, bits, nameLength] = match
    const [element, size = 0] = ELEMENTS[code] ?? []
    const bytes = powerOfTwo(Number(count)) * size
    if (nameLength) PART.lastIndex += Number(nameLength)
    else if (count) found.push({ builtin: `${element} __attribute__((vector_size(${bytes})))`, size: bytes })
    else if (element) found.push({ builtin: `_Complex ${element}`, size: 2 * size })
    else if (bits) {
      const whole = Number(bits) > 64 ? 8 * Math.ceil(Number(bits) / 64) : powerOfTwo(Number(bits) / 8)
      found.push({ builtin: `${sign === 'U' ? 'unsigned ' : ''}_BitInt(${bits})`, size: whole })
    }
  }
  return found
}
