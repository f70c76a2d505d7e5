import type { SizeReport } from '@/lib/output/sizes'
import { table } from '@/lib/output/terminal'
import type { Amounts } from '@/lib/release/sizes'
import { counted, listed, size } from '@/lib/words'

const BAR_CELLS = 20
const MOST_LIBRARIES = 8

function about(bytes: number, isEstimate: boolean): string {
  return `${isEstimate ? '~' : ''}${size(bytes)}`.padStart(9)
}

function section(rows: string[][]): string[] {
  return rows.length > 1 ? ['', ...table(rows)] : []
}

/** What `sizes` prints without `--json`. */
export function sizesText(report: SizeReport, byLibrary: boolean): string[] {
  const { installedBytes, downloadBytes, sharedBytes, targets, libraries, folds, packages } = report
  const loose = packages.flatMap((each) => (each.downloadBytes === null ? each.name : []))
  const isPacked = loose.length < packages.length
  const hasShares = targets.some(({ estimatedBytes }) => estimatedBytes > 0)
  const headings = ['Installed', ...(isPacked ? [' Download'] : [])]
  const cells = (amounts: Pick<Amounts, 'installedBytes' | 'downloadBytes'>, isEstimate: boolean): string[] => [
    about(amounts.installedBytes, isEstimate),
    ...(isPacked ? [about(amounts.downloadBytes, targets.length > 0)] : []),
  ]
  const percent = (bytes: number): string => `${Math.round((100 * bytes) / (installedBytes || 1))}%`
  const largest = Math.max(sharedBytes, ...targets.map((each) => each.installedBytes), 1)
  const share = (bytes: number): string =>
    `${percent(bytes).padStart(4)} ${'#'.repeat(Math.round((BAR_CELLS * bytes) / largest))}`
  const shown = byLibrary || libraries.length <= MOST_LIBRARIES + 1 ? libraries : libraries.slice(0, MOST_LIBRARIES)
  const notes = [
    ...(hasShares || folds[0] || (isPacked && targets[0]) ? ['~ marks an estimate.'] : []),
    ...(hasShares ? ['Targets that are compressed together share the bytes by their unpacked sizes.'] : []),
    ...(hasShares || (isPacked && targets[0])
      ? ['Similar targets compress against each other under xz and zstd, so dropping only one may save less.']
      : []),
    ...(folds[0] ? ["Generic targets need ROCm 6.4 or newer, and can be slower. Tensile's files are not folded."] : []),
    ...(isPacked && loose[0] ? [`The download counts ${listed(loose, 3)} without compression.`] : []),
    ...report.notChecked.map((line) => `Not checked: ${line}`),
    ...report.leftOut.map((line) => `Left out: ${line}`),
  ]
  return [
    `${size(installedBytes)} installed${isPacked ? `, ${size(downloadBytes)} to download` : ''}. ` +
      (targets[0]
        ? `Code and data for ${counted(targets.length, 'GPU target')} take ${percent(installedBytes - sharedBytes)}.`
        : 'No code or data for a GPU target was found.'),
    ...section([
      ['Saved by dropping', ...headings, 'Share'],
      ...targets.map((each) => [each.processor, ...cells(each, each.estimatedBytes > 0), share(each.installedBytes)]),
      ...(targets[0]
        ? [
            [
              '(shared by all)',
              ...cells({ installedBytes: sharedBytes, downloadBytes: report.sharedDownloadBytes }, false),
              share(sharedBytes),
            ],
          ]
        : []),
    ]),
    ...section([
      ['Saved by folding into', ...headings, 'In place of'],
      ...folds.map((fold) => [fold.generic, ...cells(fold, true), fold.processors.join(' ')]),
    ]),
    ...section([
      ['GPU code and data of', ...headings, 'Targets'],
      ...shown.flatMap((library) => [
        [library.name, ...cells(library, false), String(library.targets.length)],
        ...(byLibrary ? library.targets : []).map((each) => [
          `  ${each.processor}`,
          ...cells(each, each.estimatedBytes > 0),
        ]),
      ]),
    ]),
    ...(shown.length < libraries.length ? [`--libraries lists ${libraries.length - shown.length} more.`] : []),
    ...(notes[0] ? ['', ...notes] : []),
  ]
}
