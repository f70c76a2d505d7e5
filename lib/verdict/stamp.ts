import { digestOf } from '../checks/seen'
import { counted, listed } from '../words'
import { LISTS, type Extent } from './extent'

/** The severity, the length of each list, and a digest of what they hold and of what was seen of it. */
export const STAMP = /^[a-z]+(-\d+){4}-[\w-]+$/

/** An extent in a few characters, since a client is not sent all of a finding's symbols and could not send them back. */
export function stampOf(extent: Extent): string {
  const lists = LISTS.map((list) => extent[list].toSorted())
  const digest = digestOf([...lists, extent.library ?? null, extent.seen?.toSorted() ?? []])
  return [extent.severity, ...lists.map(({ length }) => length), digest].join('-')
}

/** What a stamp stands for, such as `a blocker of 297 symbols`. */
export function stampInWords(stamp: string): string {
  const [severity, ...lengths] = stamp.split('-')
  const parts = LISTS.flatMap((list, at) =>
    Number(lengths[at]) ? counted(Number(lengths[at]), list.slice(0, -1)) : [],
  )
  return `${severity === 'info' ? 'an' : 'a'} ${severity}${parts.length > 0 ? ` of ${listed(parts)}` : ''}`
}

/** How a finding differs from the one that was stamped, or null if it does not. */
export function changeSince(stamp: string, finding: Extent): string | null {
  if (stamp === stampOf(finding)) return null
  const before = stampInWords(stamp)
  const now = stampInWords(stampOf(finding))
  return before === now ? `is still ${now}, but of another break` : `was ${before}, and is now ${now}`
}
