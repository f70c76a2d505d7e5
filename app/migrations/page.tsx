'use client'

import type { ReactNode } from 'react'
import { groupBy } from '@/lib/collections'
import type { Migration, Migrations } from '@/lib/resources'
import { counted } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { useResource } from '../_api/queries'
import { useReleases } from '../_api/resources'
import { releaseRoute } from '../_api/routes'
import { ReleasePage } from '../_release/release-page'
import { Card } from '../_ui/card'
import { Select } from '../_ui/fields'
import { Headline } from '../_ui/headline'
import { Empty, Loaded } from '../_ui/states'
import { useUrlState } from '../_ui/use-url-state'
import { MigrationRow } from './migration-row'

export default function MigrationsPage(): ReactNode {
  return <ReleasePage view={MigrationsView} />
}

const GROUPS: [Migration['state'], string, string][] = [
  ['ready', 'Can migrate now', 'Alone, each brings no new blocker.'],
  ['held', 'Held', 'Each brings a blocker that stays even if everything migrates. Fix or waive it.'],
  ['waiting', 'Waiting for others', 'Other sources clear their blockers. Open one to see which must go with it.'],
  ['unknown', 'Not fully judged', 'No new blocker was found in what could be read.'],
  ['older', 'Older there', 'These would be downgrades, and are not judged.'],
]

function MigrationsView({ scope }: { scope: Scope }): ReactNode {
  const [{ from }, set] = useUrlState('from')
  const query = useResource(releaseRoute(scope, 'migrations', { from: from || undefined }))
  const others = (useReleases().data ?? []).filter(
    ({ distro, name }) => distro === scope.distro && name !== scope.release,
  )
  const chosen = from || query.data?.from?.release || ''
  const options = [...others.map(({ name }) => [name, name] as const), [chosen, chosen || 'Choose a release'] as const]
  return (
    <>
      <div className="toolbar">
        <Select label="From" value={chosen} options={options} onChange={(from) => set({ from })} />
        {query.isFetching && !query.data && <p className="text-muted">Judging each source alone…</p>}
      </div>
      <Loaded query={query}>{(migrations) => <MigrationList scope={scope} {...migrations} />}</Loaded>
    </>
  )
}

function MigrationList({ scope, from, into, items }: Migrations & { scope: Scope }): ReactNode {
  if (!from || items.length === 0) {
    const title = from
      ? `${from.release} has no source that ${into.release} lacks`
      : `No release follows ${into.release}`
    return (
      <div className="panel">
        <Empty title={title}>Choose the release that the sources come from.</Empty>
      </div>
    )
  }
  const byState = groupBy(items, ({ state }) => state)
  const count = (state: Migration['state']): number => byState.get(state)?.length ?? 0
  const reference = from.distro === into.distro ? from.release : `${from.distro}/${from.release}`
  return (
    <>
      <Headline
        tone={count('ready') === items.length ? 'good' : 'accent'}
        icon={count('ready') > 0 ? 'check' : 'clock'}
        title={`${count('ready')} of ${counted(items.length, 'source')} can migrate from ${from.release} now`}
        figures={[
          { label: 'Can migrate', count: count('ready'), tone: 'good' },
          { label: 'Held', count: count('held'), tone: 'bad' },
          { label: 'Waiting', count: count('waiting'), tone: 'warn' },
        ]}
      >
        <p>
          Each is judged as an upload to {into.release}, with its waivers. Binaries that a source no longer builds leave
          with it.
        </p>
      </Headline>
      {GROUPS.filter(([state]) => byState.has(state)).map(([state, title, note]) => (
        <Card key={state} title={`${title} (${count(state)})`} note={note}>
          <div>
            {byState.get(state)?.map((item) => (
              <MigrationRow key={item.source} item={item} scope={scope} from={reference} />
            ))}
          </div>
        </Card>
      ))}
    </>
  )
}
