// Demangled C++ names as they stand in a log, or as people type them.

/** The text at its own length, with underscores for each operator's sign and for all that lies within brackets. */
function outline(text: string): string {
  let depth = 0
  return text
    .replaceAll(
      /\boperator(?: (?:new|delete)(?:\[\])?|(?: [\w:]+[*&]*)+(?=\()|\(\)|\[\]|[^\w\s(]+ ?(?=[(<]))/g,
      (sign) => '_'.repeat(sign.length),
    )
    .replaceAll(/[^]/g, (letter) => {
      if ('<([{'.includes(letter)) return depth++ > 0 ? '_' : letter
      if ('>)]}'.includes(letter) && depth > 0) depth--
      return depth > 0 ? '_' : letter
    })
}

const PART = String.raw`(?:[\w$~]|::|\.(?=\w)|<_*>|\(_*\)|\[_*\]|\{_*\})`
const SPECIAL =
  '(?:vtable|VTT|typeinfo(?: name)?|guard variable|TLS (?:init|wrapper) function) for |(?:non-virtual|virtual|covariant return) thunk to '
/** Only a template's name states what it returns. */
const RETURNED = String.raw`(?:${PART}+[*&]* ){1,4}(?=${PART}*<_*>\()`
const NAME = new RegExp(
  String.raw`^(?:_Z[\w$.]*\w|(?:${SPECIAL})?(?:${RETURNED})?${PART}+(?: const\b| volatile\b|(?<=\)|const) &&?)*)(?:@@?[\w.]*\w)?`,
)

/** The symbol that a text starts with, mangled or not, and with any `@version`. Whatever follows it is left. */
export function leadingName(text: string): string {
  return text.slice(0, NAME.exec(outline(text))?.[0].length ?? 0)
}

const BUILT_IN = '(?:unsigned|signed|short|long|char|int|double|__int128)\\b'
const TYPE = new RegExp(String.raw`^(?:${BUILT_IN}(?:\s+${BUILT_IN})*|(?:\w|::|<_*>)+)`)

/** `const char*` as a demangler spells it, which is `char const*`. */
export function eastConst(text: string): string {
  const starts = [...text.matchAll(/(?<=(?:^|[(,<])\s*)const\s+(?=\w)/g)]
  return starts.reduceRight((whole, { index, 0: { length } }) => {
    const rest = whole.slice(index + length)
    const end = TYPE.exec(outline(rest))?.[0].length ?? 0
    return `${whole.slice(0, index)}${rest.slice(0, end)} const${rest.slice(end)}`
  }, text)
}
