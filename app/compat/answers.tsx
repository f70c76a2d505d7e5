import type { ReactNode } from 'react'
import { cellIn, compatCaveats, compatReasons, inputNames, releaseName, subjectOf } from '@/lib/output/compat'
import type { CompatAnswer, CompatRelease, KeptCompat } from '@/lib/resources'
import { counted, listed } from '@/lib/words'
import { ANSWER_LOOKS, AnswerGlyph } from '../_gpus/answers'
import { GpuGrid, type GridRow } from '../_gpus/gpu-grid'
import { Badge, type Look } from '../_ui/badge'
import { Card } from '../_ui/card'
import { Dialog } from '../_ui/dialog'
import { Facts } from '../_ui/facts'
import { Headline } from '../_ui/headline'
import { chips } from '../_ui/text'
import { releaseUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'

type Shown = CompatAnswer | 'cannot-load'

const LOADS: Record<CompatAnswer, Look> = {
  yes: { label: 'Loads', tone: 'good', icon: 'check' },
  partly: { label: 'Loads in part', tone: 'warn', icon: 'warning' },
  no: { label: 'Cannot load', tone: 'bad', icon: 'cross' },
  unknown: { label: 'May not load', tone: 'warn', icon: 'question' },
}
const LABELS: Record<Shown, string> = {
  yes: 'Code all the way down',
  partly: 'Code in part',
  no: 'Does not run',
  unknown: 'Unknown',
  'cannot-load': 'Cannot load',
}
const BASES = { policy: 'by the policy', package: 'by its package', index: "by the source's index", floor: 'or later' }

const gpuLook = (answer: Shown): Look => ({ ...ANSWER_LOOKS[answer], label: LABELS[answer] })
const keyOf = ({ distro, release }: CompatRelease): string => `${distro}/${release}`

function shownFor(row: CompatRelease, processor: string): Shown {
  return row.loads === 'no' ? 'cannot-load' : (cellIn(row, processor)?.answer ?? 'unknown')
}

function gridRow(row: CompatRelease): GridRow {
  const glibc = row.system?.glibc
  return {
    key: keyOf(row),
    href: releaseUrl('/matrix', row),
    name: <span className="block truncate pt-1 font-medium">{releaseName(row)}</span>,
    detail: (
      <span className="flex items-center gap-2 pb-1">
        <Badge {...LOADS[row.loads]} />
        {glibc && `glibc ${glibc.version}${glibc.basis === 'floor' ? ' or later' : ''}`}
      </span>
    ),
    cell({ processor }) {
      const answer = shownFor(row, processor)
      const description = `${releaseName(row)} on ${processor}: ${LABELS[answer]}`
      return { description, glyph: <AnswerGlyph answer={answer} promised={row.promised.includes(processor)} /> }
    },
  }
}

export function Answers({ compat }: { compat: KeptCompat }): ReactNode {
  const { releases, targets, createdAt } = compat
  const count = (answer: CompatAnswer): number => releases.filter(({ loads }) => loads === answer).length
  const loading = releases.filter(({ loads }) => loads === 'yes' || loads === 'partly')
  const served = targets.filter(({ processor }) => loading.some((row) => shownFor(row, processor) === 'yes'))
  const isOpen = loading.length === 0 && count('unknown') > 0
  const reasons = compatReasons(compat)
  const present = releases.flatMap((row) => targets.map(({ processor }) => shownFor(row, processor)))
  return (
    <>
      <Headline
        tone={loading[0] ? 'good' : isOpen ? 'warn' : 'bad'}
        icon={loading[0] ? 'check' : isOpen ? 'question' : 'cross'}
        title={`${inputNames(compat)} ${isOpen ? `may load on ${count('unknown')}` : `loads on ${loading.length}`} of ${counted(releases.length, 'release')}`}
        figures={[
          { label: 'GPUs served', count: served.length },
          { label: 'Cannot load', count: count('no'), tone: 'bad' },
          { label: 'May not load', count: count('unknown'), tone: 'warn' },
        ]}
      >
        {[`As the releases were on ${createdAt.slice(0, 10)}.`, ...compatCaveats(compat)].map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </Headline>
      <Card
        title="Releases by GPU"
        note="What it bundles is used before the release's libraries. No release is known to serve the GPUs that are left out."
      >
        <GpuGrid
          label="Releases by gfx target"
          corner="Release"
          targets={targets.map((gpu) => ({ ...gpu, promised: false }))}
          rows={releases.map(gridRow)}
        />
        <ul
          aria-label="Legend"
          className="flex flex-wrap gap-x-5 gap-y-2 border-t border-line px-4 py-3 text-xs text-muted"
        >
          {(Object.keys(LABELS) as Shown[])
            .filter((answer) => present.includes(answer))
            .map((answer) => (
              <li key={answer} className="flex items-center gap-2">
                <AnswerGlyph answer={answer} />
                {LABELS[answer]}
              </li>
            ))}
        </ul>
      </Card>
      {reasons.length > 0 && (
        <Card title="Why not" note="The first reason for each answer.">
          <ul className="divide-y divide-line">
            {reasons.map((reason) => (
              <li
                key={subjectOf(reason) + reason.text}
                className="flex flex-col items-start gap-x-4 gap-y-1 px-4 py-2.5 sm:flex-row"
              >
                <span className="w-32 shrink-0">
                  <Badge {...(reason.gpus[0] ? gpuLook(reason.answer) : LOADS[reason.answer])} />
                </span>
                <span className="min-w-0 wrap-anywhere">
                  <span className="block font-medium">{subjectOf(reason)}</span>
                  <span className="text-muted">{reason.text}</span>
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
      <CellDialog compat={compat} />
    </>
  )
}

function CellDialog({ compat: { releases, targets } }: { compat: KeptCompat }): ReactNode {
  const [{ row: key, column }, set] = useUrlState('row', 'column')
  const row = releases.find((each) => keyOf(each) === key)
  const gpu = targets.find(({ processor }) => processor === column)
  if (!row || !gpu) return null
  const answer = shownFor(row, column)
  const versions = Object.entries(row.system ?? {}).map(([name, { version, basis }]) => [
    name,
    `${version}, ${BASES[basis]}`,
  ])
  return (
    <Dialog title={`${releaseName(row)} on ${column}`} onClose={() => set({ row: '', column: '' })}>
      <div className="space-y-2 wrap-anywhere">
        <Badge {...gpuLook(answer)} />
        {[cellIn(row, column)?.reason ?? [], row.reasons].flat().map((reason) => (
          <p key={reason}>{reason}</p>
        ))}
      </div>
      <Facts
        facts={{
          GPUs: listed(gpu.products, 4),
          ...Object.fromEntries(versions),
          'Assumed to be installed': chips(row.assumed),
        }}
      />
    </Dialog>
  )
}
