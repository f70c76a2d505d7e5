import { z } from 'zod'
import { sonameStem } from '../rocm/components'
import { SEVERITIES } from '../policy/severity'
import { distinct } from '../collections'
import { counted, listed } from '../words'

const texts = z.array(z.string())

/** What a finding lists, and how bad it is. A waiver and a baseline's finding each cover such an extent. */
export const Extent = z.object({
  severity: z.enum(SEVERITIES),
  /** A waiver of version 0.1.0 has none, and a waivers file may leave it out. */
  library: z.string().nullish(),
  targets: texts,
  symbols: texts,
  types: texts.default([]),
  items: texts,
})
export type Extent = z.infer<typeof Extent>

export const LISTS = ['targets', 'symbols', 'types', 'items'] as const

/**
 * The items to cover, and those that are covered. A finding lists its library only where the release has other sonames
 * of its stem. So an extent of a lone soname passes to the one that replaces it, and no extent passes to a sibling.
 */
function itemsOf(extent: Extent, finding: Extent): Record<'wanted' | 'known', string[]> {
  const { library } = finding
  if (!library) return { wanted: finding.items, known: extent.items }
  const waived = extent.library ?? extent.items.find((item) => sonameStem(item) === sonameStem(library)) ?? library
  const hadSiblings = Boolean(extent.library) && extent.items.includes(waived)
  return {
    wanted: hadSiblings ? distinct([...finding.items, library]) : finding.items,
    known: [...extent.items, waived],
  }
}

/** The values of a finding's list that an extent lacks. */
export function uncovered(extent: Extent, finding: Extent, list: (typeof LISTS)[number]): string[] {
  const { wanted, known } = list === 'items' ? itemsOf(extent, finding) : { wanted: finding[list], known: extent[list] }
  const covered = new Set(known)
  return wanted.filter((value) => !covered.has(value))
}

/** What a finding has beyond an extent, each part in words, such as `2 targets (gfx900 and gfx906)`. */
export function growth(extent: Extent, finding: Extent): string[] {
  const isWorse = SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(extent.severity)
  const added = LISTS.flatMap((list) => {
    const more = uncovered(extent, finding, list)
    return more.length > 0 ? `${counted(more.length, list.slice(0, -1))} (${listed(more, 3)})` : []
  })
  return [...(isWorse ? [`a ${finding.severity}`] : []), ...added]
}
