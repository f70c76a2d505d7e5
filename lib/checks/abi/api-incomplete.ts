import type { ExportList } from '../../facts'
import { sourceBaseName } from '../../facts/cxx-names'
import { globMatcher } from '../../glob'
import type { Member } from '../../release/binaries'
import type { Stack } from '../../release/stack'
import { cxxExportsByBaseName, exportsByName } from '../../release/symbols'
import { sonameStem } from '../../rocm/components'
import { counted, figure } from '../../words'
import { subjectOf, type ReleaseCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

type Kinds = { incomplete: Named & { list: string; entries: number } }

export const apiIncomplete: ReleaseCheck<Kinds> = {
  id: 'api-incomplete',
  title: 'Entry points missing',
  severity: 'warning',
  explanation: 'The library is held to an export list, and does not export every entry point on it.',
  kinds: {
    incomplete: {
      message: ({ name, symbols, entries, list }) =>
        `${name} lacks ${figure(symbols.length)} of the ${counted(entries, 'entry point')} in ${list}.`,
      remedy: ({ name = 'the library' }) => `Build ${name} with the feature that provides the missing entry points.`,
    },
  },
  reference: 'https://sourceware.org/binutils/docs/ld/VERSION.html',
  inspectRelease: (stack) =>
    listsOf(stack).flatMap((list) =>
      heldTo(stack, list).flatMap((member) => {
        const symbols = lacking(member, list)
        if (symbols.length === 0) return []
        return {
          subject: subjectOf(member),
          kind: 'incomplete',
          fields: { name: member.name, list: list.name, entries: list.entries.length },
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
