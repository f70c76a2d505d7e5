// The shell's word expansions: POSIX, "Shell Command Language", 2.6.
import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash'
import { fits, isKnown, knownPaths, nodeAt, resolved, spend, UNKNOWN, type World } from './world'

/** Gives what a command substitution prints. */
export type Capture = (script: ParsedScript, world: World) => string

/** These mark an unquoted `*`, and the end of a field. */
const STAR = '\x01'
const BREAK = '\x02'
const LONGEST_WORD = 8192

function valuesOf({ variables, succeeded }: World, name: string): string[] {
  if (name === '?') return [succeeded ? '0' : UNKNOWN]
  const all = variables.get('@') ?? []
  if (name === '#') return [all.every(isKnown) ? String(all.length) : UNKNOWN]
  if (/^[1-9]$/.test(name)) return all.slice(Number(name) - 1, Number(name))
  return variables.get(name === '*' ? '@' : name) ?? [UNKNOWN]
}

function trimmed(value: string, operator: string, pattern: string): string {
  if (!isKnown(value + pattern) || value.length > 256) return UNKNOWN
  const cuts = Array.from({ length: value.length + 1 }, (_, at) => at)
  if (operator === '##' || operator === '%') cuts.reverse()
  const isPrefix = operator.startsWith('#')
  const cut = cuts.find((at) => fits(isPrefix ? value.slice(0, at) : value.slice(at), pattern.split(STAR)))
  return cut === undefined ? value : isPrefix ? value.slice(cut) : value.slice(0, cut)
}

function parameter(part: ParameterExpansionPart, world: World, capture: Capture): string[] {
  const { prefix, index, operation } = part
  if (prefix || (index && !/^[@*]$/.test(index.text))) return [UNKNOWN]
  const values = valuesOf(world, part.parameter)
  if (!operation) return values
  const value = values.join(' ')
  if (operation.type === 'Remove')
    return [trimmed(value, operation.operator, marked(operation.operand, world, capture, false))]
  if (operation.type !== 'Default' || !isKnown(value)) return [UNKNOWN]
  const isSet = operation.operator.startsWith(':') ? value !== '' : values.length > 0
  const other = [textOf(operation.operand, world, capture)]
  if (operation.operator.endsWith('+')) return isSet ? other : []
  if (!isSet && operation.operator.endsWith('=')) world.variables.set(part.parameter, other)
  return isSet ? values : other
}

export function expanded(parts: readonly WordPart[], world: World, capture: Capture, splits = false): string {
  const fields = (values: string[]): string =>
    splits ? values.join(' ').replaceAll(/\s+/g, BREAK).replaceAll('*', STAR) : values.join(BREAK)
  const text = parts
    .map((part) => {
      switch (part.type) {
        case 'Literal':
        case 'SingleQuoted':
        case 'AnsiCQuoted':
          return part.value
        case 'DoubleQuoted':
          return expanded(part.parts, world, capture)
        case 'Glob':
          return part.kind === 'star' ? STAR : UNKNOWN
        case 'SimpleExpansion':
          return fields(valuesOf(world, part.text.slice(1)))
        case 'ParameterExpansion':
          return fields(parameter(part, world, capture))
        case 'CommandExpansion':
          return fields([part.script ? capture(part.script, world) : UNKNOWN])
        default:
          return UNKNOWN
      }
    })
    .join('')
  spend(world, text.length / 100)
  return text.length > LONGEST_WORD ? UNKNOWN : text
}

function marked(word: Word, world: World, capture: Capture, splits: boolean): string {
  return word.parts ? expanded(word.parts, world, capture, splits) : word.value
}

/** Without splitting or globs, as in an assignment. */
export function textOf(word: Word, world: World, capture: Capture): string {
  return marked(word, world, capture, false).replaceAll(STAR, '*').replaceAll(BREAK, ' ')
}

export function matches(text: string, pattern: Word, world: World, capture: Capture): boolean | null {
  const wanted = marked(pattern, world, capture, false)
  return wanted === STAR || (isKnown(text + wanted) ? fits(text, wanted.split(STAR)) : null)
}

/** Other packages' files may match too, so the pattern stays as a word that is not known. */
function globbed(field: string, world: World): string[] {
  if (!field.includes(STAR)) return [field]
  const folder = field.slice(0, field.lastIndexOf('/', field.indexOf(STAR)) + 1)
  const pattern = folder && `${resolved(world, folder).replace(/\/$/, '')}/${field.slice(folder.length)}`
  const steps = pattern.split('/').map((step) => step.split(STAR))
  const isMatch = (names: string[]): boolean =>
    names.length === steps.length &&
    steps.every((step, at) => fits(names[at] ?? '', step) && (step[0] !== '' || !names[at]?.startsWith('.')))
  const found = knownPaths(world).filter((path) => isMatch(path.split('/')) && nodeAt(world, path).exists !== false)
  return [...found.sort(), field.replaceAll(STAR, UNKNOWN)]
}

export function fieldsOf(word: Word, world: World, capture: Capture): string[] {
  const isQuoted = /["']/.test(word.text) && !/^"\$(@|\{\w*\[?@\]?\})"$/.test(word.text)
  const fields = marked(word, world, capture, true).split(BREAK)
  return fields.filter((field) => field !== '' || isQuoted).flatMap((field) => globbed(field, world))
}
