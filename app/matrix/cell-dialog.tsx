import type { ReactNode } from 'react'
import { sonameStem } from '@/lib/rocm/components'
import type { Matrix, Support } from '@/lib/resources'
import { figure, listed } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { useSupport } from '../_api/resources'
import { CoverageBadge } from '../_gpus/coverage-badge'
import { DataMarks } from '../_release/data-marks'
import { Badge } from '../_ui/badge'
import { Dialog } from '../_ui/dialog'
import { Facts } from '../_ui/facts'
import { FirstFew } from '../_ui/first-few'
import { versionList } from '../_ui/format'
import { Link } from '../_ui/link'
import { COVERAGE_LOOKS, EVIDENCE_LOOKS, TARGET_CHANGE_LOOKS } from '../_ui/looks'
import { Loaded } from '../_ui/states'
import { Table } from '../_ui/table'
import { chips } from '../_ui/text'
import { compareUrl, gpuUrl, packageUrl } from '../_ui/urls'
import { useClosing, useUrlState } from '../_ui/use-url-state'

/** The evidence and the history of the cell that the address names. */
export function CellDialog({ matrix, scope }: { matrix: Matrix; scope: Scope }): ReactNode {
  const { rows, targets, snapshot, baseline } = matrix
  const [{ row: key, column: target }] = useUrlState('row', 'column')
  const close = useClosing('row', 'column')
  const row = rows.find((each) => each.key === key)
  const cell = row?.cells.find((each) => each.target === target)
  const gpu = targets.find(({ processor }) => processor === target)
  if (!row || !cell || !gpu) return null
  const change = cell.change ?? cell.inheritedChange
  return (
    <Dialog title={`${row.library} on ${target}`} onClose={close}>
      <p className="flex flex-wrap items-center gap-2">
        <CoverageBadge state={cell.state} />
        {change && <Badge {...TARGET_CHANGE_LOOKS[change]} />}
        {COVERAGE_LOOKS[cell.state].title}
      </p>
      <Facts
        facts={{
          Note: cell.note,
          'Modes lost': chips(cell.narrowed),
          'Inherited from': cell.via && <code>{cell.via}</code>,
          Baseline: cell.before && <CoverageBadge state={cell.before} />,
          'Target IDs': chips(cell.targets),
          Kernels: cell.kernels > 0 && figure(cell.kernels),
          'Code objects': versionList(cell.codeObjectVersions),
          'Run time': row.compilesAtRunTime && 'It also compiles kernels at run time, which no scan can see.',
          Policy: gpu.promised && 'Promises this target.',
          GPUs: listed(gpu.products, 4),
          Known: EVIDENCE_LOOKS[row.evidence].title,
        }}
      />
      <CellHistory row={row} target={target} distro={snapshot.distro} />
      <div className="flex flex-wrap items-center gap-4">
        {baseline && (
          <Link
            className="button button-primary"
            href={compareUrl(baseline, snapshot, { library: cell.via ?? row.key, target })}
          >
            Compare with the baseline
          </Link>
        )}
        <Link href={packageUrl(scope, row.package)}>{row.package}</Link>
        <Link href={gpuUrl(target)}>All about {target}</Link>
      </div>
    </Dialog>
  )
}

interface CellHistoryProps {
  row: Matrix['rows'][number]
  target: string
  distro: string
}

function CellHistory({ row, target, distro }: CellHistoryProps): ReactNode {
  const isSame = ({ library, architecture }: { library: string; architecture: string }): boolean =>
    sonameStem(library) === sonameStem(row.library) && architecture === row.architecture
  return (
    <div className="panel">
      <Loaded query={useSupport(target, distro)}>
        {(releases) => (
          <FirstFew
            items={releases.map(({ snapshot, libraries }) => ({ snapshot, library: libraries.find(isSame) }))}
            count={6}
          >
            {(shown) => (
              <Table
                label="History"
                rows={shown}
                columns={[
                  { name: 'Release', cell: ({ snapshot }) => snapshot.release },
                  { name: 'Version', cell: ({ library }) => library?.version },
                  { name: 'Coverage', cell: ({ library }) => <PastCoverage library={library} /> },
                  { name: 'Data', cell: ({ snapshot }) => <DataMarks snapshot={snapshot} /> },
                ]}
              />
            )}
          </FirstFew>
        )}
      </Loaded>
    </div>
  )
}

/** As in the matrix, a library with no known GPU code of its own shows what it inherits. */
function PastCoverage({ library }: { library: Support['libraries'][number] | undefined }): ReactNode {
  if (!library) return <span className="text-muted">Absent or host only</span>
  if (!library.via || !['host-only', 'unknown'].includes(library.own)) return <CoverageBadge state={library.own} />
  return (
    <>
      <CoverageBadge state={library.state} />
      <span className="block text-xs text-muted">through {library.via}</span>
    </>
  )
}
