'use client'

import type { ReactNode } from 'react'
import type { Timeline } from '@/lib/api/schemas'
import { groupBy } from '@/lib/collections'
import { useResource } from '../_api/queries'
import { Link } from '../_ui/link'
import { Page } from '../_ui/page'
import { Empty, Loaded } from '../_ui/states'
import { CodeBlock } from '../_ui/text'
import { useUrlState } from '../_ui/url-state'
import { withQuery } from '../_ui/urls'
import { DistroTimeline } from './distro-timeline'
import { IndexingNote } from './indexing-note'

export default function SymbolPage(): ReactNode {
  const [{ name }] = useUrlState('name')
  const query = useResource<Timeline>(
    name ? withQuery('/symbols/timeline', { name }) : null,
    ({ indexing }) => indexing,
  )
  const demangled = query.data?.demangled
  return (
    <Page
      title={name || 'Symbol'}
      heading={name ? <code className="line-clamp-3 text-lg">{demangled ?? name}</code> : undefined}
      lead="When it appeared and vanished, what provides it and who imports it."
    >
      {demangled && <CodeBlock>{name}</CodeBlock>}
      {name ? (
        <Loaded query={query}>
          {({ releases, indexing }) => (
            <>
              {indexing && <IndexingNote />}
              {[...groupBy(releases, ({ snapshot }) => snapshot.distro)].map(([distro, own]) => (
                <DistroTimeline key={distro} distro={distro} releases={own} />
              ))}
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
