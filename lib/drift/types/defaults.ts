// Default arguments are compiled into programs, so only a rebuilt one sees a new default.
import type { Overload } from '../../facts/declarations'
import { type Scope, scopeOfName, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'

const ALIASES: Record<string, string | undefined> = {
  true: '1',
  false: '0',
  nullptr: '0',
  __null: '0',
  unsigned: 'unsignedint',
  longint: 'long',
  shortint: 'short',
}
const FIXED: Record<string, string | undefined> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' }

/** One text for all spellings of a number or a type, as far as the facts can tell. */
function meaningOf(scope: Scope, owner: string, text: string): string {
  const number = Number(text.replace(/^(-?[\d.]+|0x[\da-f]+?)(?:[ul]+|(?<=\..*)f)$/i, '$1'))
  if (!Number.isNaN(number)) return String(number)
  const names = [text]
  for (let outer = scopeOfName(owner); outer !== ''; outer = scopeOfName(outer.slice(0, -2)))
    names.unshift(outer + text)
  const name = names.find((each) => scope.declares(each)) ?? text
  const plain = scope.integers.get(name) ?? (scope.typedefs.has(name) ? spell(scope.layers(name).at(-1) ?? name) : name)
  const bare = plain
    .replace(/^(std::)?size_t$|^long unsigned int$/, 'uint64_t')
    .replace(
      /^(?:std::)?(u?)int(8|16|32|64)_t$/,
      (_, sign: string, bits: string) => `${sign && 'unsigned'}${FIXED[bits]}`,
    )
    .replaceAll(' ', '')
  return ALIASES[bare] ?? bare
}

/** Says so where every overload that can stand for `old` has another default than it had. */
export function changedDefaults(
  sides: Sides,
  name: string,
  old: Overload,
  overloads: Overload[],
  isTemplate = false,
): string | null {
  if (old.access === 'private') return null
  for (const list of ['defaults', 'templateDefaults'] as const) {
    const was = old[list] ?? []
    const isOfTemplate = isTemplate || list === 'templateDefaults'
    // More parameters may follow, so defaults are paired from the first that has one.
    const required = (each: Overload): number =>
      list === 'defaults' ? each.takes - (each.defaults?.length ?? 0) : (each.templateNeeds ?? 0)
    const rivals = overloads.filter(
      (each) =>
        each[list] &&
        required(each) <= required(old) &&
        (isTemplate ? each.takes >= old.takes : each.takes === old.takes),
    )
    const differs = (each: Overload): boolean =>
      was.some((text, at) => {
        const now = each[list]?.[at + required(old) - required(each)] ?? text
        if (now === text) return false
        const meanings = [meaningOf(sides.before, name, text), meaningOf(sides.after, name, now)]
        // An argument that is no literal may be the same object under another name.
        return meanings[0] !== meanings[1] && (isOfTemplate || meanings.every((one) => /^(-?[\d.]+$|")/.test(one)))
      })
    if (rivals[0] && rivals.every(differs))
      return `Its default ${isOfTemplate ? 'template ' : ''}arguments went from ${was.join(', ')} to ${rivals[0][list]?.join(', ')}, so a rebuilt program ${isOfTemplate ? 'gets another instance' : 'behaves differently'}.`
  }
  return null
}
