'use client'

import type { ReactNode } from 'react'
import type { Timeline } from '@/lib/resources'
import { groupBy } from '@/lib/collections'
import { versioned } from '@/lib/search-text'
import { listed } from '@/lib/words'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { Fates } from '../_symbols/fates'
import { IndexingNote } from '../_symbols/indexing-note'
import { variantOf } from '../_symbols/variant'
import { Link } from '../_ui/link'
import { Page } from '../_ui/page'
import { Empty, Loaded } from '../_ui/states'
import { CodeBlock } from '../_ui/text'
import { symbolUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'
import { DistroTimeline } from './distro-timeline'

export default function SymbolPage(): ReactNode {
  const [{ name }] = useUrlState('name')
  const query = useResource(name ? route('/symbols/timeline', { query: { name } }) : null, ({ indexing }) => indexing)
  const demangled = query.data?.demangled
  const variant = query.data && variantOf(query.data.name, query.data.demangled)
  return (
    <Page
      title={name || 'Symbol'}
      heading={
        name ? (
          <code className="line-clamp-3 text-lg">
            {demangled ? versioned({ name: demangled, version: query.data?.version ?? null }) : name}
          </code>
        ) : undefined
      }
      lead={`When ${variant ? `this ${variant}` : 'it'} appeared and vanished, what provides it and who imports it.`}
    >
      {demangled && <CodeBlock>{query.data?.name}</CodeBlock>}
      {name ? (
        <Loaded query={query}>
          {(timeline) => (
            <>
              {timeline.releases.some(({ indexing }) => indexing) && <IndexingNote />}
              <section aria-label="Answer" className="panel space-y-1.5 p-4">
                <Fates timeline={timeline} />
                {timeline.version && <Link href={symbolUrl(timeline.name)}>Every version of this symbol</Link>}
              </section>
              <Distros timeline={timeline} />
            </>
          )}
        </Loaded>
      ) : (
        <Empty title="The address names no symbol">
          <Link href="/search">Search for one</Link>
        </Empty>
      )}
    </Page>
  )
}

function Distros({ timeline: { lines, releases, version } }: { timeline: Timeline }): ReactNode {
  const others = [...groupBy(releases, ({ snapshot }) => snapshot.distro)]
    .filter(([distro]) => !lines.some((line) => line.distro === distro))
    .map(([distro, own]) => ({ distro, library: '', version, releases: own }))
  const silent = others.filter((line) =>
    line.releases.every(({ presence, importers }) => presence === 'unknown' && importers.length === 0),
  )
  const shown = [...lines, ...others.filter((line) => !silent.includes(line))]
  return (
    <>
      {[...groupBy(shown, ({ distro }) => distro)].map(([distro, own]) => (
        <DistroTimeline key={distro} distro={distro} lines={own} />
      ))}
      {silent.length > 0 && (
        <p className="text-muted">
          Not known for {listed(silent.map(({ distro }) => distro))}: the component is absent there, or the evidence
          cannot show this name.
        </p>
      )}
    </>
  )
}
