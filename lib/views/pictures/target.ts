import { gpuOf } from '../../rocm/gpus'
import { isGeneric, processorOf, processorsOf } from '../../rocm/targets'
import { sortedDistinct, sum } from '../../collections'
import type { Store } from '../../db/store'
import type { LibraryDrift, TargetPicture, TargetPoint } from '../../resources'
import { coverageIn, type LibraryCoverage } from './outline'
import { axisOf } from './steps'
import { hidesCode, ofComponent, targetCell, type PictureQuery } from './targets'

function sizeOf(libraries: LibraryCoverage[], holdsAllPackages: boolean): TargetPoint['size'] {
  const bytes = sum(libraries, (library) => library.bytes ?? 0)
  const partial = !holdsAllPackages || libraries.some((library) => library.bytes === null || library.isReported)
  return partial && bytes === 0 ? null : { bytes, partial }
}

/** A target that came or went as a whole is a change of coverage, and its kernels are not counted again. */
function kernelsOn(
  drift: LibraryDrift[],
  processor: string,
  hasReports: boolean,
): Pick<TargetPoint, 'kernels' | 'layouts'> {
  const rows = drift.flatMap(({ targets }) => {
    const row =
      targets?.find(({ target }) => target === processor) ??
      targets?.find(({ target }) => isGeneric(target) && processorsOf(target).includes(processor))
    return row?.before && row.after ? row : []
  })
  const named = rows.filter(({ kernelsCompared }) => kernelsCompared)
  const laidOut = rows.filter(({ layoutsCompared }) => layoutsCompared)
  const isPartial = (compared: unknown[]): boolean =>
    hasReports || compared.length < rows.length || drift.some(hidesCode)
  const kernels = {
    familiesAdded: sortedDistinct(named.flatMap((row) => row.kernelFamilies?.added ?? [])),
    familiesRemoved: sortedDistinct(named.flatMap((row) => row.kernelFamilies?.removed ?? [])),
    added: sum(named, (row) => row.kernelsAdded),
    removed: sum(named, (row) => row.kernelsRemoved),
    partial: isPartial(named),
  }
  const layouts = {
    changed: sum(laidOut, (row) => row.kernelsChanged),
    spilling: sum(laidOut, (row) => row.kernelsRegressed),
    partial: isPartial(laidOut),
  }
  return { kernels: named.length > 0 ? kernels : null, layouts: laidOut.length > 0 ? layouts : null }
}

export async function targetPicture(store: Store, query: PictureQuery & { target: string }): Promise<TargetPicture> {
  const { axis, steps } = await axisOf(store, query)
  const processor = processorOf(query.target)
  const cells: TargetPoint[] = []
  for (const step of steps) {
    const coverage = await coverageIn(store, step.snapshot, [processor])
    const libraries = ofComponent(coverage.get(processor) ?? [], query.component)
    const drift = ofComponent(step.drift, query.component)
    cells.push({
      coverage: targetCell(libraries, drift, processor),
      size: sizeOf(libraries, step.outline.holdsAllPackages),
      ...kernelsOn(
        drift,
        processor,
        libraries.some(({ isReported }) => isReported),
      ),
    })
  }
  return { ...axis, gpu: gpuOf(processor), cells }
}
