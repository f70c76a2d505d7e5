import type { ReactNode } from 'react'
import type { LibraryDrift } from '@/lib/resources'
import { sum } from '@/lib/collections'
import { counted, figure, listed } from '@/lib/words'
import { Badge, type Look } from '../_ui/badge'
import { TARGET_CHANGE_LOOKS } from '../_ui/looks'
import { Count, transition } from '../_ui/text'
import { hasNewSoname, hasSomeKernels, nameOf, partialCodeOf, targetsThat, typeChanges } from './changes'

const STATUS_LOOKS: Record<Exclude<LibraryDrift['status'], 'compared'>, Look> = {
  added: { label: 'added', tone: 'good' },
  removed: { label: 'removed', tone: 'bad' },
  'not-checked': { label: 'not checked', tone: 'plain', icon: 'question' },
}

export function LibrarySummary({ library }: { library: LibraryDrift }): ReactNode {
  const { before, after, status, exports, targets } = library
  const moved = sum(library.movedTo, (home) => home.exports)
  const kernels = targets &&
    hasSomeKernels(library) && {
      added: sum(targets, ({ kernelsAdded }) => kernelsAdded),
      removed: sum(targets, ({ kernelsRemoved }) => kernelsRemoved),
      changed: sum(targets, ({ kernelsChanged, kernelsRegressed }) => kernelsChanged + kernelsRegressed),
    }
  return (
    <span className="grid grid-cols-2 items-start gap-x-4 gap-y-1 lg:grid-cols-[minmax(0,1fr)_11rem_12rem_12rem]">
      <span className="max-lg:col-span-2">
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <code className="font-semibold">{nameOf(library)}</code>
          {status !== 'compared' && <Badge {...STATUS_LOOKS[status]} />}
          {hasNewSoname(library) && <Badge tone="accent" label={`was ${before?.library}`} />}
          {(['lost', 'narrowed', 'gained'] as const).map((change) => {
            const names = targetsThat(change, library)
            const label = `${change} ${names.length > 4 ? `${names.length} targets` : listed(names)}`
            return (
              names.length > 0 && (
                <Badge key={change} {...TARGET_CHANGE_LOOKS[change]} label={label} title={names.join(', ')} />
              )
            )
          })}
        </span>
        <span className="text-xs text-muted">
          {(after ?? before)?.package} {transition((before ?? after)?.version, (after ?? before)?.version)}
        </span>
      </span>
      {status !== 'not-checked' && (
        <Tally label="Exports" counts={exports} note={moved > 0 && `${figure(moved)} now elsewhere`} />
      )}
      {status === 'compared' && <TypeTally library={library} />}
      {status === 'compared' && (targets?.some((each) => each.before ?? each.after) ?? true) && (
        <Tally label="Kernels" counts={kernels || null} note={kernels && partialCodeOf(library)?.label} />
      )}
    </span>
  )
}

const KINDS = ['added', 'removed', 'changed'] as const

interface TallyProps {
  label: string
  /** Null where they could not be compared. */
  counts: (Record<(typeof KINDS)[number], number> & { noiseAdded?: number; noiseRemoved?: number }) | null
  note: ReactNode
}

function Tally({ label, counts, note }: TallyProps): ReactNode {
  const kinds = KINDS.filter((kind) => counts?.[kind])
  const quiet = counts?.noiseAdded || counts?.noiseRemoved ? 'only noise' : 'no change'
  return (
    <span>
      <span className="block text-xs text-muted">
        {label}
        {note && <span className="text-warn"> · {note}</span>}
      </span>
      <span className="flex flex-wrap gap-x-2.5">
        {counts && kinds.map((kind) => <Count key={kind} of={counts[kind]} kind={kind} />)}
        {kinds.length === 0 && <span className="text-muted">{counts ? quiet : 'not checked'}</span>}
      </span>
    </span>
  )
}

function TypeTally({ library }: { library: LibraryDrift }): ReactNode {
  const { breaking = 0, harmless = 0 } = library.types ?? {}
  return (
    <span>
      <span className="block text-xs text-muted">Types</span>
      <span className="flex flex-wrap gap-x-2.5 text-muted">
        {breaking > 0 &&
          (hasNewSoname(library) ? (
            <span className="text-accent">{figure(breaking)} incompatible</span>
          ) : (
            <span className="font-semibold text-bad">{counted(breaking, 'break')}</span>
          ))}{' '}
        {harmless > 0 && <span>{figure(harmless)} not breaking</span>}
        {typeChanges(library) === 0 && (library.types ? 'no change' : 'not checked')}
      </span>
    </span>
  )
}
