import { filledLines, lineError, quoted } from '@/ingest/text/lines'
import { sonameStem } from '@/lib/rocm/components'
import type { ExportList } from '@/lib/facts'

const STATEMENT = /^(EXPORTS|LIBRARY|NAME|DESCRIPTION|VERSION|HEAPSIZE|STACKSIZE|STUB|SECTIONS|IMPORTS)(?:\s+(.*))?$/
/** `name[@stack bytes] [= internal name] [@ordinal] [keywords]`. A fastcall name also starts with `@`. */
const DEFINITION =
  /^"?@?([A-Za-z_$][\w$.]*)(?:@\d+)?"?(?:\s*==?\s*[^\s=]+){0,2}(?:\s+@\s*\d+)?(?:\s+(?:NONAME|PRIVATE|DATA|CONSTANT))*$/

/** A Windows `.def` file. Projects that paste several together leave `EXPORTS` out of each. */
export function parseModuleDefinition(lines: string[]): Omit<ExportList, 'name'> {
  let library: string | null = null
  let section = 'EXPORTS'
  const entries: ExportList['entries'] = []
  for (const { number, text } of filledLines(lines.map((line) => line.replace(/;.*/, '').trimEnd()))) {
    const [, statement, argument] = STATEMENT.exec(text) ?? []
    if (statement === 'LIBRARY' && argument && !argument.startsWith('BASE')) library = libraryStem(argument)
    if (statement === 'EXPORTS' || statement === 'SECTIONS' || statement === 'IMPORTS') section = statement
    const definition = statement ? statement === 'EXPORTS' && argument : section === 'EXPORTS' && text
    if (!definition) continue
    const [, pattern] = DEFINITION.exec(definition) ?? []
    if (!pattern) throw lineError(number, `expected the name of a C entry point, found ${quoted(definition)}`)
    entries.push({ pattern, cxx: false })
  }
  return { library, entries }
}

/** `libamdhip64` for `amdhip64_6.dll`. */
function libraryStem(argument: string): string {
  const name = argument.replaceAll('"', '').replace(/\s.*/, '')
  const stem = sonameStem(name.replace(/(_\d+)?\.dll$/i, ''))
  return stem.startsWith('lib') ? stem : `lib${stem}`
}
