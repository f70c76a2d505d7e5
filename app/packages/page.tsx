'use client'

import type { ReactNode } from 'react'
import type { Package } from '@/lib/resources'
import { counted, listed } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { useList } from '../_api/queries'
import { releaseRoute } from '../_api/routes'
import { ReleasePage } from '../_release/release-page'
import { Badge } from '../_ui/badge'
import { TextFilter } from '../_ui/fields'
import { Link } from '../_ui/link'
import { EVIDENCE_LOOKS } from '../_ui/looks'
import { Loaded, NoMatch } from '../_ui/states'
import { Table, type Column } from '../_ui/table'
import { componentUrl, packageUrl } from '../_ui/urls'
import { useSettled } from '../_ui/use-settled'
import { useUrlState } from '../_ui/use-url-state'

export default function PackagesPage(): ReactNode {
  return <ReleasePage view={PackagesView} />
}

function gpuCodeOf({ targets, evidence }: Package): ReactNode {
  if (targets.length > 0) return <span title={targets.join(', ')}>{counted(targets.length, 'target')}</span>
  return <span className="text-muted">{evidence === 'measured' ? 'none' : 'not known'}</span>
}

function PackagesView({ scope }: { scope: Scope }): ReactNode {
  const [{ q }, set] = useUrlState('q')
  const query = useList(releaseRoute(scope, 'packages', { q: useSettled(q) }))
  const columns: Column<Package>[] = [
    {
      name: 'Package',
      cell: ({ name, architecture }) => <Link href={packageUrl(scope, name, { architecture })}>{name}</Link>,
    },
    { name: 'Version', cell: ({ version }) => version },
    { name: 'Component', cell: ({ component }) => <Link href={componentUrl(component)}>{component}</Link> },
    { name: 'Architecture', cell: ({ architecture }) => architecture },
    { name: 'Libraries', className: 'min-w-64', cell: ({ sonames }) => <code>{listed(sonames, 2)}</code> },
    { name: 'GPU code', cell: gpuCodeOf },
    { name: 'Evidence', cell: ({ evidence }) => <Badge {...EVIDENCE_LOOKS[evidence]} /> },
  ]
  return (
    <>
      <TextFilter label="Find a package" placeholder="A name or a soname" value={q} onChange={(q) => set({ q })} />
      <div className="panel">
        <Loaded query={query}>
          {(packages) =>
            packages.length > 0 ? (
              <Table label="Packages" rows={packages} columns={columns} />
            ) : (
              <NoMatch what="packages" filters={{ q }} onChange={set} />
            )
          }
        </Loaded>
      </div>
    </>
  )
}
