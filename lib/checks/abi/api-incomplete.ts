import { sonameStem } from '../../rocm/components'
import { sourceBaseName } from '../../facts/cxx-names'
import type { ExportList } from '../../facts'
import { globMatcher } from '../../glob'
import type { Member, Stack } from '../../release/stack'
import { cxxExportsByBaseName, exportsByName } from '../../release/symbols'
import { counted, figure } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import { skipped } from '../not-checked'

export const apiIncomplete: StateCheck = {
  id: 'api-incomplete',
  title: 'Entry points missing',
  severity: 'warning',
  explanation: 'The library is held to an export list, and does not export every entry point on it.',
  remedy:
    'Enable the feature that provides them, or hold the library to the list of the API version that it implements.',
  reference: 'https://sourceware.org/binutils/docs/ld/VERSION.html',
  inspect: (stack) =>
    listsOf(stack).flatMap((list) =>
      heldTo(stack, list).flatMap((member) => {
        const symbols = lacking(member, list)
        if (symbols.length === 0) return []
        return {
          subject: subjectOf(member),
          message: `${member.name} lacks ${figure(symbols.length)} of the ${counted(list.entries.length, 'entry point')} in ${list.name}.`,
          symbols,
        }
      }),
    ),
  notChecked: (stack) =>
    skipped(
      'export-list',
      listsOf(stack).flatMap((list) => (heldTo(stack, list).length === 0 ? list.name : [])),
    ),
}

function listsOf(stack: Stack): ExportList[] {
  return [...stack.exportLists, ...stack.policy.exportLists]
}

function heldTo(stack: Stack, list: ExportList): Member[] {
  const known = stack.members.filter(({ file }) => file.knows.exports)
  const { library } = list
  if (library !== null)
    return known.filter(({ stem }) => [stem, stem.replace(/^lib/, '')].includes(sonameStem(library)))
  const [best] = known
    .map((member) => ({ member, lacks: lacking(member, list).length }))
    .sort((a, b) => a.lacks - b.lacks)
  return best && (best.lacks < list.entries.length || known.length === 1)
    ? known.filter(({ stem }) => stem === best.member.stem)
    : []
}

/** C++ entries are matched by base name. A glob is lacking when it matches nothing. */
function lacking(member: Member, list: ExportList): string[] {
  return list.entries
    .filter(({ pattern, cxx }) => {
      const names = (cxx ? cxxExportsByBaseName : exportsByName)(member.file.exports)
      const wanted = cxx ? sourceBaseName(pattern) : pattern
      if (names.has(wanted) || !/[*?[]/.test(wanted)) return !names.has(wanted)
      const matches = globMatcher(wanted)
      return ![...names.keys()].some((name) => matches(name))
    })
    .map(({ pattern }) => pattern)
}
