import type { ReactNode } from 'react'
import type { Release } from '@/lib/resources'
import { distinct } from '@/lib/collections'
import { listed } from '@/lib/words'
import { withQuery } from '../_api/paths'
import { useList } from '../_api/queries'
import { route } from '../_api/routes'
import { Badge } from '../_ui/badge'
import { Link } from '../_ui/link'
import { useChangesWithFixes } from './changes'

/** Takes each distro's releases, newest first. */
export function DistroTabs({ distros, chosen }: { distros: [Release, ...Release[]][]; chosen: string }): ReactNode {
  return (
    <nav
      aria-label="Distros"
      className="-mt-1 grid grid-cols-[repeat(auto-fill,minmax(10rem,1fr))] gap-3 sm:grid-cols-[repeat(auto-fill,minmax(17rem,1fr))]"
    >
      {distros.map(([release, ...older]) => (
        <Link
          key={release.distro}
          href={withQuery('/', { distro: release.distro })}
          scroll={false}
          aria-current={release.distro === chosen ? 'page' : undefined}
          className="panel px-3.5 py-2.5 hover:border-edge aria-[current]:border-accent aria-[current]:ring-1 aria-[current]:ring-accent"
        >
          <span className="flex flex-wrap items-center justify-between gap-x-2">
            <span className="truncate">
              <span className="font-semibold">{release.distro}</span> <span className="text-muted">{release.name}</span>
            </span>{' '}
            <SourceMark releases={[release, ...older]} />
          </span>{' '}
          <span className="mt-0.5 block min-h-4 text-xs text-muted">
            <Tally release={release} />
          </span>
        </Link>
      ))}
    </nav>
  )
}

/** It goes by the sources, since one that never pulled has no release to carry its fault. */
function SourceMark({ releases }: { releases: [Release, ...Release[]] }): ReactNode {
  const sources = useList(route('/sources')).data ?? []
  const stale = releases.filter(({ freshness }) => freshness.stale).map(({ name }) => name)
  const faulty = sources
    .filter(({ distro, fault }) => fault && distro === releases[0].distro)
    .map(({ release }) => release)
  const [label, names] = stale[0] ? ['stale', stale] : ['source fault', distinct(faulty)]
  if (names.length === 0) return null
  const where = names.includes(releases[0].name) ? '' : names[1] ? ` in ${names.length} releases` : ` in ${names[0]}`
  return <Badge tone="warn" icon={stale[0] ? 'clock' : 'warning'} label={label + where} title={listed(names)} />
}

function Tally({ release }: { release: Release }): ReactNode {
  const { data, error } = useChangesWithFixes(release)
  if (!data) return error && 'Could not be loaded'
  const parts = [
    [data.new.length, 'new', 'font-semibold text-bad'],
    [data.fixed.length, 'fixed', 'font-semibold text-good'],
    [data.standing.length, 'standing', ''],
  ] as const
  const shown = parts.filter(([count]) => count > 0)
  if (shown.length === 0) return release.verdict === 'ready' ? 'No blockers' : 'Not fully checked'
  return shown.map(([count, word, look], at) => (
    <span key={word}>
      {at > 0 && ' · '}
      <span className={`whitespace-nowrap ${look}`}>
        {count} {word} {at === 0 && (count === 1 ? 'blocker' : 'blockers')}
      </span>
    </span>
  ))
}
