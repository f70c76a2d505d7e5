import type { CType } from '../../facts/declarations'

/** By the first pattern that fits. ROCm runs only where `long` has 64 bits. */
const BUILTINS: [RegExp, number][] = [
  [/^void$/, 0],
  [/^((un)?signed )?char$|^bool$/, 1],
  [/^long double$|^(unsigned )?__int128$/, 16],
  [/^(unsigned )?short( unsigned)?( int)?$|^_Float16$|^char16_t$/, 2],
  [/^(unsigned )?long( long)?( unsigned)?( int)?$|^double$/, 8],
  [/^(unsigned )?int$|^float$|^wchar_t$|^char32_t$/, 4],
]
/** Compilers differ in whether they print these default arguments. */
const POLICY = /^std::(allocator|less|hash|equal_to|default_delete|char_traits)</
const LONGEST = 4096

/** The items of the bracketed list that ends a text, and what stands before it. */
function lastList(text: string): { head: string; items: string[] } {
  const items: string[] = []
  let end = text.length - 1
  for (let at = end, depth = 0; at >= 0; at--) {
    const char = text[at] as string
    depth += '>)'.includes(char) ? 1 : '<('.includes(char) ? -1 : 0
    if (depth > 1 || (depth === 1 && char !== ',')) continue
    items.unshift(text.slice(at + 1, end).trim())
    end = at
    if (depth === 0) break
  }
  return { head: text.slice(0, end).trim(), items: items.filter(Boolean) }
}

function typeOf(text: string): CType {
  const [, target, suffix] = /^(.*?) ?(\*|&&?|\bconst|\[\d*\])$/.exec(text) ?? []
  if (target && suffix?.startsWith('[')) return { array: typeOf(target), length: parseInt(suffix.slice(1)) || null }
  if (target) return suffix === 'const' ? { const: typeOf(target) } : { pointer: typeOf(target) }
  if (text.endsWith(')')) {
    const { head, items } = lastList(text)
    const parameters = items.map((item) => ({ type: typeOf(item) }))
    const signature = { returns: typeOf(head.replace(/ ?\(\*\)$/, '')), parameters }
    return head.endsWith('(*)') ? { pointer: signature } : signature
  }
  if (text.startsWith('const ')) return { const: typeOf(text.slice(6)) }
  if (/^\d+[UL]*$/i.test(text)) return { array: { builtin: 'char', size: 1 }, length: parseInt(text) }
  const size = BUILTINS.find(([pattern]) => pattern.test(text))?.[1]
  return size === undefined ? { tag: text } : { builtin: text, size }
}

/** A template's instance, as its name tells. A number is given as an array of that length. */
export function instanceNamed(name: string): { template: string; types: CType[] } | null {
  if (!name.endsWith('>') || name.length > LONGEST) return null
  const { head, items } = lastList(name)
  return { template: head.replace(/\b__\w+::/g, ''), types: items.filter((item) => !POLICY.test(item)).map(typeOf) }
}
