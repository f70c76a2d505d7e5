import { z } from 'zod'
import { partsOf, saysMoreThanName, seen, seenInWords, unseen } from '../checks/seen'
import { SEVERITIES } from '../policy/severity'
import { distinct } from '../collections'
import { counted, listed } from '../words'

const texts = z.array(z.string())

/** Why an earlier version's waiver could not be given all that it saw. */
export const UNSHOWN = {
  'snapshot-gone': 'the snapshot that it was made on is gone',
  'baseline-gone': 'the baseline that it was made against is gone',
  'other-finding': 'the snapshot that it was made on does not show that finding',
}

/** What a finding lists, what was seen of that, and how bad it is. A waiver and a baseline's finding each cover one. */
export const Extent = z.object({
  severity: z.enum(SEVERITIES),
  library: z.string().nullish(),
  targets: texts,
  symbols: texts,
  types: texts.default([]),
  items: texts,
  /** Absent from a waiver that holds names only: one of an earlier version until it is upgraded, or one in a file. */
  seen: texts.optional(),
  unshown: z.enum(Object.keys(UNSHOWN) as (keyof typeof UNSHOWN)[]).optional(),
})
export type Extent = z.infer<typeof Extent>

export const LISTS = ['targets', 'symbols', 'types', 'items'] as const
type Listing = Partial<Pick<Extent, (typeof LISTS)[number] | 'seen'>>

/** Ties each thing to its soname. A finding about several has these lines, so that none is covered by its sibling. */
export function tiedTo(library: string | null | undefined, listing: Listing): string[] {
  return library ? LISTS.flatMap((list) => listing[list] ?? []).map((thing) => seen(thing, 'in', library)) : []
}

function isTied(extent: Extent): boolean {
  return (extent.seen ?? []).some((line) => partsOf(line).aspect === 'in')
}

function withTies(extent: Extent): string[] {
  const { library, items, seen: lines = [] } = extent
  const own = { ...extent, items: items.filter((item) => item !== library) }
  return isTied(extent) ? lines : [...lines, ...tiedTo(library, own)]
}

/** What two findings of one ID saw, such that a waiver of the whole covers each. */
export function seenInBoth(a: Extent, b: Extent): string[] {
  const both = [a, b]
  const needsTies = a.library !== b.library || both.some(isTied)
  return distinct(both.flatMap((each) => (needsTies ? withTies(each) : (each.seen ?? []))))
}

/** The values of a finding's list that an extent lacks. A finding lists its own soname only among siblings. */
function unlisted(extent: Extent, finding: Extent, list: (typeof LISTS)[number]): string[] {
  const covered = new Set(list === 'items' ? [...extent.items, extent.library] : extent[list])
  return finding[list].filter((value) => !covered.has(value))
}

function isOtherSoname(extent: Extent, { library }: Extent): boolean {
  return Boolean(library) && ![extent.library, ...extent.items].includes(library)
}

/** What a finding saw and an extent did not. */
export function unseenBy(extent: Extent, finding: Extent): string[] {
  const lines = isTied(extent) ? withTies(finding) : (finding.seen ?? [])
  return extent.seen ? unseen(extent.seen, lines) : lines.filter(saysMoreThanName)
}

export function isWorse(extent: Extent, finding: Extent): boolean {
  return SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(extent.severity)
}

export function covers(extent: Extent, finding: Extent): boolean {
  return (
    !isWorse(extent, finding) &&
    !isOtherSoname(extent, finding) &&
    LISTS.every((list) => unlisted(extent, finding, list).length === 0) &&
    unseenBy(extent, finding).length === 0
  )
}

/** What a finding has beyond an extent, each part in words, such as `2 targets (gfx900 and gfx906)`. */
export function growth(extent: Extent, finding: Extent): string[] {
  const more = LISTS.map((list) => ({ list, values: unlisted(extent, finding, list) }))
  const told = new Set(more.flatMap(({ values }) => values))
  const others = unseenBy(extent, finding).filter((line) => !told.has(partsOf(line).thing))
  const isOther = isOtherSoname(extent, finding) && !told.has(finding.library ?? '')
  return [
    isWorse(extent, finding) && `a ${finding.severity}`,
    isOther && `the soname ${finding.library}`,
    ...more.map(
      ({ list, values }) => values.length > 0 && `${counted(values.length, list.slice(0, -1))} (${listed(values, 3)})`,
    ),
    others.length > 0 && listed(distinct(others.map(seenInWords)), 3),
  ].filter((part) => part !== false)
}
