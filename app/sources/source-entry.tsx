import type { ReactNode } from 'react'
import type { Source } from '@/lib/resources'
import { counted } from '@/lib/words'
import { write } from '../_api/client'
import { useWrite } from '../_api/queries'
import { PUBLISHED } from '../_api/site'
import { Badge, type Look } from '../_ui/badge'
import { Link } from '../_ui/link'
import { Failure } from '../_ui/states'
import { Ago, CodeBlock } from '../_ui/text'
import { releaseUrl } from '../_ui/urls'
import { WriteButton } from '../_writing/write-button'
import { OversizedApplications } from './oversized-applications'

const STATUS_LOOKS: Record<Source['status'], Look> = {
  idle: { label: 'Pulled', tone: 'good', icon: 'check' },
  queued: { label: 'Queued', tone: 'accent', icon: 'clock' },
  pulling: { label: 'Pulling', tone: 'accent', icon: 'down' },
  failed: { label: 'Failed', tone: 'bad', icon: 'cross' },
  held: { label: 'Held back', tone: 'warn', icon: 'warning' },
  absent: { label: 'Not on the mirror', tone: 'plain', icon: 'question' },
}

export function isActive({ status }: Source): boolean {
  return status === 'queued' || status === 'pulling'
}

function statusLook({ status, lastSuccessAt, stale, fault, hasWorker }: Source): Look {
  if ((status === 'queued' || status === 'pulling') && !hasWorker)
    return { label: 'Waiting for a worker', tone: 'warn', icon: 'clock' }
  if (status === 'idle' && fault?.kind === 'empty') return { label: 'Found nothing', tone: 'warn', icon: 'warning' }
  if (status === 'idle' && fault?.kind === 'unreadable')
    return { label: 'Unreadable input', tone: 'warn', icon: 'warning' }
  if (status === 'idle' && !lastSuccessAt) return { label: 'Never pulled', tone: 'plain', icon: 'question' }
  return status === 'idle' && stale ? { label: 'Idle', tone: 'plain' } : STATUS_LOOKS[status]
}

export function SourceEntry({ source }: { source: Source }): ReactNode {
  const { name, status, packagesDone, packagesTotal } = source
  const pull = (accept: boolean): Promise<Source> =>
    write('post', '/sources/{name}/pull', { path: { name }, query: { accept: `${accept}` } })
  const { mutate, error, isPending } = useWrite(pull)
  const release = `${source.distro} ${source.release}`
  const times = {
    'Last pull': source.lastPullAt,
    'Last success': source.lastSuccessAt,
    ...(!PUBLISHED && { 'Next pull': source.nextPullAt }),
  }
  return (
    <li className="space-y-3 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="text-[14px] font-semibold wrap-anywhere">{name}</h2>
        <Badge {...statusLook(source)} />
        {source.stale && <Badge tone="warn" icon="clock" label="stale" />}
        {source.rescanning > 0 && (
          <Badge
            tone="accent"
            label={`${counted(source.rescanning, 'package')} to rescan`}
            title="An older scanner read them, and this one finds more"
          />
        )}
        <span className="mr-auto text-muted">
          {source.type} → {source.published ? <Link href={releaseUrl('/readiness', source)}>{release}</Link> : release}
        </span>
        {status === 'held' && (
          <WriteButton label="Accept" title={`Accept the index of ${name}`} send={() => pull(true)}>
            <p>
              {release} will hold what the index lists now, older versions included. Packages that it no longer lists
              will count as removed.
            </p>
          </WriteButton>
        )}
        {!PUBLISHED && (
          <button
            type="button"
            className="button"
            disabled={isPending || isActive(source)}
            onClick={() => mutate(false)}
          >
            Pull now
          </button>
        )}
      </div>
      <dl className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {Object.entries(times).map(([label, time]) => (
          <div key={label}>
            <dt className="caption">{label}</dt>
            <dd>{time ? <Ago time={time} /> : 'none'}</dd>
          </div>
        ))}
        <div>
          <dt className="caption">Schedule</dt>
          <dd>{source.schedule ? <code>{source.schedule}</code> : 'on demand'}</dd>
        </div>
      </dl>
      {status === 'pulling' && (
        <label className="block text-xs wrap-anywhere text-muted">
          {packagesTotal > 0 && `${packagesDone} of ${packagesTotal} packages. `}
          {source.progress}
          <progress
            className="block w-full accent-accent"
            max={packagesTotal}
            value={packagesTotal > 0 ? packagesDone : undefined}
          />
        </label>
      )}
      {source.oversized.length > 0 && <OversizedApplications applications={source.oversized} />}
      {!source.hasWorker && !PUBLISHED && (
        <p className={isActive(source) ? 'text-warn' : 'text-muted'}>
          No worker is running for this source, so a pull waits. Start <code>rocm-health worker</code> with a config
          that lists it.
        </p>
      )}
      {(!source.error || PUBLISHED) && source.fault && <p className="wrap-anywhere">{source.fault.message}</p>}
      {source.troubled && <p>What it offers now is not judged, so {release} cannot be ready until a pull succeeds.</p>}
      {status === 'absent' && (
        <p>
          The mirror has no ROCm packages of {release}, so nothing is known of it. It will show once the mirror has
          some.
        </p>
      )}
      {source.error && !PUBLISHED && (
        <CodeBlock>
          <span className={status === 'absent' ? 'text-muted' : 'text-bad'}>{source.error}</span>
        </CodeBlock>
      )}
      {error && <Failure error={error} />}
    </li>
  )
}
