import { z } from 'zod'
import { sonameStem } from '../abi/components'
import { SEVERITIES } from '../abi/severity'
import { counted, listed } from '../words'

const texts = z.array(z.string())

/** What a finding lists, and how bad it is. A waiver and a baseline's finding each cover such an extent. */
export const Extent = z.object({
  severity: z.enum(SEVERITIES),
  targets: texts,
  symbols: texts,
  types: texts.default([]),
  items: texts,
})
export type Extent = z.infer<typeof Extent>

export const LISTS = ['targets', 'symbols', 'types', 'items'] as const

/** A finding, or the extent of one. */
export type Listing = Extent & { library?: string | null }

/**
 * A finding lists its own sonames only where the release has several of their stem. Items that name none stand for
 * one: the finding's library.
 */
function withSoname(items: string[], library: string | null | undefined): string[] {
  return !library || items.some((item) => sonameStem(item) === sonameStem(library)) ? items : [...items, library]
}

/** The values of a finding's list that an extent lacks. */
export function uncovered(extent: Extent, finding: Listing, list: (typeof LISTS)[number]): string[] {
  const valuesOf = (side: Extent): string[] => (list === 'items' ? withSoname(side.items, finding.library) : side[list])
  const known = new Set(valuesOf(extent))
  return valuesOf(finding).filter((value) => !known.has(value))
}

/** What a finding has beyond an extent, each part in words, such as `2 targets (gfx900 and gfx906)`. */
export function growth(extent: Extent, finding: Listing): string[] {
  const isWorse = SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(extent.severity)
  const added = LISTS.flatMap((list) => {
    const more = uncovered(extent, finding, list)
    return more.length > 0 ? `${counted(more.length, list.slice(0, -1))} (${listed(more, 3)})` : []
  })
  return [...(isWorse ? [`a ${finding.severity}`] : []), ...added]
}
