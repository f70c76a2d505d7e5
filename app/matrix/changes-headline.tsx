import type { ReactNode } from 'react'
import type { Matrix, MatrixCell } from '@/lib/resources'
import { distinct, groupBy } from '@/lib/collections'
import { counted, listed } from '@/lib/words'
import { DataMarks } from '../_release/data-marks'
import { Badge } from '../_ui/badge'
import { nameBeside } from '../_ui/format'
import { countOver, Headline } from '../_ui/headline'
import { Link } from '../_ui/link'
import { TARGET_CHANGE_LOOKS } from '../_ui/looks'
import { compareUrl } from '../_ui/urls'

type Change = keyof typeof TARGET_CHANGE_LOOKS

function librariesThat(change: Change, { rows }: Matrix): { library: string; targets: string[] }[] {
  return rows
    .map(({ library, cells }) => ({
      library,
      targets: cells.flatMap((cell) =>
        cell.change !== change ? [] : change === 'narrowed' ? cell.narrowed : cell.target,
      ),
    }))
    .filter(({ targets }) => targets.length > 0)
}

function showsBothSides({ state, before, change }: MatrixCell): boolean {
  return change !== null || (state !== 'unknown' && before !== null && !['unknown', 'host-only'].includes(before))
}

function Removed({ matrix: { removed, baseline, snapshot } }: { matrix: Matrix }): ReactNode {
  const names = removed.map(({ library }) => library)
  if (!baseline || names.length === 0) return null
  return (
    <p className="text-ink">
      <code>{listed(names, 4)}</code> <Badge tone="bad" label="removed" />{' '}
      <Link href={compareUrl(baseline, snapshot, { library: removed[0]?.key })}>See what went</Link>
    </p>
  )
}

export function ChangesHeadline({ matrix }: { matrix: Matrix }): ReactNode {
  const { baseline, snapshot, rows, removed } = matrix
  if (!baseline) {
    return (
      <Headline tone="plain" icon="info" title="No baseline to compare with">
        <p>Choose a baseline to see which targets were gained and lost.</p>
      </Headline>
    )
  }
  const baselineName = nameBeside(baseline, snapshot)
  const removedCode = removed.filter(({ targets }) => targets.length > 0)
  if (removedCode.length === 0 && !rows.some(({ cells }) => cells.some(showsBothSides))) {
    return (
      <Headline tone="plain" icon="question" title={`No GPU code could be compared with ${baselineName}`}>
        <p>No library is known to have GPU code on both sides, so gains and losses were not checked.</p>
        <Removed matrix={matrix} />
      </Headline>
    )
  }
  const changes = {
    lost: [...librariesThat('lost', matrix), ...removedCode],
    narrowed: librariesThat('narrowed', matrix),
    gained: librariesThat('gained', matrix),
  }
  const uncompared = rows.filter(({ cells }) =>
    cells.some(({ state, before }) => state === 'unknown' || before === 'unknown'),
  )
  const targetCount = (change: Change): ReturnType<typeof countOver> => {
    const all = rows.length + removed.length
    // A library that is known in part can still show a loss.
    const unknown = uncompared.filter(({ cells }) => !cells.some(showsBothSides)).length
    return countOver(distinct(changes[change].flatMap(({ targets }) => targets)).length, all - unknown, all)
  }
  const losers = changes.lost.length
  const isWhole =
    uncompared.length + removed.length + changes.narrowed.length === 0 && snapshot.complete && baseline.complete
  const calm = isWhole ? ({ tone: 'good', icon: 'check' } as const) : ({ tone: 'plain', icon: 'question' } as const)
  const outcome =
    losers > 0
      ? `${counted(losers, 'library', 'libraries')} lost GPU targets`
      : 'No library is known to have lost a target'
  return (
    <Headline
      {...(losers > 0 ? TARGET_CHANGE_LOOKS.lost : calm)}
      title={`${outcome} since ${baselineName}`}
      figures={[
        { label: 'Targets lost', ...targetCount('lost'), tone: 'bad' },
        { label: 'Targets gained', ...targetCount('gained'), tone: 'good' },
      ]}
    >
      {(['lost', 'narrowed', 'gained'] as const).flatMap((change) =>
        [...groupBy(changes[change], ({ targets }) => listed(targets, Infinity))].map(([targets, same]) => (
          <p key={change + targets} className="text-ink">
            <code>
              {listed(
                same.map(({ library }) => library),
                4,
              )}
            </code>{' '}
            <Badge {...TARGET_CHANGE_LOOKS[change]} /> {targets}
          </p>
        )),
      )}
      <Removed matrix={matrix} />
      <p>
        {uncompared.length > 0 &&
          `The GPU code of ${counted(uncompared.length, 'library', 'libraries')} is not known on both sides. `}
        Baseline: {baseline.distro} {baseline.release} <DataMarks snapshot={baseline} />
      </p>
    </Headline>
  )
}
