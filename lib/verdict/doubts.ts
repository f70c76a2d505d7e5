// All that makes a verdict unknown is listed too: as a kind of "not checked" in `DOUBTS`, or as a finding of a kind with a `doubt`.
import { doubtOf } from '../checks'
import type { Skipped, SkippedKind } from '../checks/not-checked'
import { groupBy, sortedDistinct } from '../collections'
import type { Unreadable } from '../facts'
import type { Stack } from '../release/stack'
import { listed } from '../words'
import type { Finding } from './findings'
import { unreadTypes } from './unchecked-types'

export interface Doubts {
  /** Why the verdict cannot be `ready` even without a blocker, or null. */
  doubt: string | null
  /** The same, leaving out what was in doubt in the baseline and is untouched since. */
  changeDoubt: string | null
}

function fieldOf(entries: Skipped[], field: string): string {
  return listed(sortedDistinct(entries.map(({ fields }) => String(fields[field]))))
}

function packagesOf(entries: Skipped[]): string {
  const names = listed(sortedDistinct(entries.flatMap(({ items }) => items)))
  return entries.every(({ fields }) => fields.side === 'baseline') ? `${names} in the baseline` : names
}

/** For each kind that leaves the verdict unknown, what the summary says of all its entries. */
const DOUBTS: Partial<Record<SkippedKind, (entries: Skipped[]) => string>> = {
  unreadable: (entries) => `Could not read ${packagesOf(entries)}.`,
  'unreadable-in-baseline': (entries) => `Could not read ${packagesOf(entries)} in the baseline.`,
  'wants-tool': (entries) =>
    [...groupBy(entries, ({ fields }) => String(fields.tool))]
      .map(([tool, same]) => `Could not read the types of ${packagesOf(same)} without a working ${tool}.`)
      .sort()
      .join(' '),
  'wants-text': (entries) => `Could not read the headers of ${packagesOf(entries)}: ingest ${fieldOf(entries, 'of')}.`,
  'unparsed-headers': (entries) => `The headers of ${packagesOf(entries)} have not been parsed.`,
  'hidden-blocker': (entries) => `Cannot tell whether the break in ${packagesOf(entries)} is fixed.`,
}

function joined(sentences: (string | null)[]): string | null {
  return sentences.filter(Boolean).join(' ') || null
}

function inWords(entries: Skipped[]): string | null {
  const byKind = groupBy(entries, ({ kind }): string => kind)
  return joined(
    Object.entries(DOUBTS).map(([kind, words]) => {
      const same = byKind.get(kind)
      return same ? words(same) : null
    }),
  )
}

/** Each of `others` accounts for one entry, so a second failure under the same name is left. */
function difference(unreadable: Unreadable[], others: Unreadable[]): Unreadable[] {
  const key = ({ name, file, cause }: Unreadable): string => JSON.stringify([name, file, cause])
  const left = others.map(key)
  return unreadable.filter((each) => {
    const at = left.indexOf(key(each))
    if (at >= 0) left.splice(at, 1)
    return at < 0
  })
}

/** The baseline's files are named once the release's own can be read. */
function unreadableFiles(now: Unreadable[], before: Unreadable[]): Skipped[] {
  const kind = now.length > 0 ? 'unreadable' : 'unreadable-in-baseline'
  return (now.length > 0 ? now : before).map(({ file }) => ({ kind, fields: {}, items: [file] }))
}

function emptiness(stack: Stack, baseline: Stack | null): string | null {
  if (stack.builds.length === 0) return 'There is no package to judge.'
  const hasCode = [stack, baseline].some((each) => each && each.consumers.length > 0)
  return hasCode ? null : 'There is no library, program or GPU code to judge.'
}

/** The doubts that no waiver lifts. */
export function doubtsAbout(stack: Stack, baseline: Stack | null, ofUploads: Skipped[]): Doubts {
  const now = stack.unreadable
  const before = baseline?.unreadable ?? []
  const types = unreadTypes(stack, baseline)
  const words = (entries: Skipped[]): string | null => inWords([...entries, ...ofUploads]) ?? emptiness(stack, baseline)
  return {
    doubt: words([...unreadableFiles(now, before), ...types.all]),
    changeDoubt: words([...unreadableFiles(difference(now, before), difference(before, now)), ...types.ofChange]),
  }
}

/** Adds the doubts of the findings that no waiver covers. */
export function withOpenFindings({ doubt, changeDoubt }: Doubts, open: Finding[]): Doubts {
  const words = (findings: Finding[]): (string | null)[] =>
    [...groupBy(findings, doubtOf)].map(
      ([doubt, same]) => doubt?.(sortedDistinct(same.flatMap((each) => each.package ?? []))) ?? null,
    )
  return {
    doubt: joined([doubt, ...words(open)]),
    changeDoubt: joined([changeDoubt, ...words(open.filter(({ status }) => status === 'new'))]),
  }
}
