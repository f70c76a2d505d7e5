import type { ReactNode } from 'react'
import { companionsInWords } from '@/lib/output/migrations'
import type { Migration, MigrationCompanions } from '@/lib/resources'
import { counted } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { useResource } from '../_api/queries'
import { releaseRoute } from '../_api/routes'
import { Badge } from '../_ui/badge'
import { Facts } from '../_ui/facts'
import { Fold } from '../_ui/fold'
import { Loaded } from '../_ui/states'
import { chips, CodeBlock } from '../_ui/text'
import { useUrlState } from '../_ui/use-url-state'

interface RowProps {
  item: Migration
  scope: Scope
  from: string
}

export function MigrationRow({ item, scope, from }: RowProps): ReactNode {
  const [{ source: linked }, set] = useUrlState('source')
  const { source, version, replaces, blockers, doubt, removed } = item
  const cause = blockers[0]?.message ?? doubt
  const summary = (
    <>
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="font-medium">{source}</span>
        <span className="text-xs text-muted">
          {version === null || replaces === null ? (version ?? replaces) : `${replaces} → ${version}`}
        </span>
        {replaces === null && <Badge tone="accent" label="new" />}
        {version === null && <Badge tone="plain" label="removal" title={`${from} has dropped it`} />}
        {version !== null && removed[0] && <Badge tone="plain" label={`drops ${counted(removed.length, 'package')}`} />}
        {blockers[0] && (
          <span className="text-xs text-muted sm:ml-auto">{counted(blockers.length, 'new blocker')}</span>
        )}
      </span>
      {cause && <span className="mt-1 line-clamp-2">{cause}</span>}
    </>
  )
  return (
    <Fold summary={summary} linked={linked === source} onToggle={(isOpen) => set({ source: isOpen ? source : '' })}>
      {blockers[0] ? (
        <Searched item={item} scope={scope} from={from} />
      ) : (
        <Evidence item={item} scope={scope} from={from} />
      )}
    </Fold>
  )
}

/** The search judges many sets of sources, so it waits until a row is opened. */
function Searched({ item, scope, from }: RowProps): ReactNode {
  return (
    <Loaded query={useResource(releaseRoute(scope, 'migrations', { from, source: item.source }))}>
      {({ items }) => <Evidence item={items[0] ?? item} scope={scope} from={from} />}
    </Loaded>
  )
}

function commandFor({ item, scope, from }: RowProps): string {
  const isRemoval = item.version === null
  const sources = [...(isRemoval ? [] : [item.source]), ...(item.companions?.sources ?? [])]
  const without = [...(isRemoval ? item.removed : []), ...(item.companions?.without ?? [])]
  return [
    `rocm-health check --distro ${scope.distro} --release ${scope.release} --fail-on new`,
    sources[0] && `--from ${from} --source ${sources.join(' ')}`,
    without[0] && `--without ${without.join(' ')}`,
  ]
    .filter(Boolean)
    .join(' ')
}

function messages(blockers: MigrationCompanions['remaining']): ReactNode {
  return blockers.length === 0 ? null : (
    <ul className="list-disc space-y-1 pl-4 wrap-anywhere">
      {blockers.map(({ id, message }) => (
        <li key={id}>{message}</li>
      ))}
    </ul>
  )
}

function Evidence(props: RowProps): ReactNode {
  const { packages, removed, blockers, companions } = props.item
  const hasCompany = companions && companions.sources.length + companions.without.length > 0
  return (
    <div className="space-y-4">
      {companions && <p className="font-medium">{companionsInWords(companions)}</p>}
      <Facts
        facts={{
          Alone: messages(blockers),
          Together: hasCompany && messages(companions.remaining),
          Arriving: chips(packages),
          Leaving: chips(removed),
        }}
      />
      <CodeBlock>{commandFor(props)}</CodeBlock>
    </div>
  )
}
