import { groupBy, sum } from '../../collections'
import type { Store } from '../../db/store'
import { totalOf } from '../../release/sizes'
import type { SizesPicture } from '../../resources'
import { gpuOf } from '../../rocm/gpus'
import { sortedTargets } from '../../rocm/targets'
import { axisOf } from './steps'
import { ofComponent, type PictureQuery } from './targets'

export async function sizesPicture(store: Store, query: PictureQuery): Promise<SizesPicture> {
  const { axis, steps } = await axisOf(store, query)
  const held = steps.map(({ outline }) => ofComponent(outline.sizes, query.component))
  const byProcessor = held.map((own) =>
    groupBy(
      own.flatMap(({ targets }) => targets),
      ({ processor }) => processor,
    ),
  )
  const totals = steps.map(({ outline, findings }, at) => {
    const own = held[at] ?? []
    const unsized = own.flatMap(({ name, installedBytes }) => (installedBytes === null ? name : []))
    const installedBytes = sum(own, (each) => each.installedBytes ?? 0)
    return {
      installedBytes,
      sharedBytes: installedBytes - totalOf(own.flatMap(({ targets }) => targets)).installedBytes,
      downloadBytes: sum(own, (each) => each.downloadBytes),
      unsized: [...new Set(unsized)],
      partial: unsized.length > 0 || !outline.holdsAllPackages,
      growth: ofComponent(findings, query.component)
        .filter(({ check }) => check === 'size-grew')
        .sort((a, b) => grownBy(b) - grownBy(a))
        .map(({ id, component, message }) => ({ id, component, message })),
    }
  })
  const rows = sortedTargets(byProcessor.flatMap((each) => [...each.keys()])).map((processor) => ({
    ...gpuOf(processor),
    cells: byProcessor.map((sizes, at) => {
      const own = sizes.get(processor)
      return !own && totals[at]?.unsized[0] ? null : totalOf(own ?? [])
    }),
  }))
  return { ...axis, totals, rows: [...groupBy(rows, ({ family }) => family).values()].flat() }
}

function grownBy({ fields }: { fields: Record<string, unknown> }): number {
  return Number(fields.bytes) - Number(fields.bytesBefore)
}
