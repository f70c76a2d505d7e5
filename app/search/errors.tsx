import { useState, type ReactNode } from 'react'
import { distinct } from '@/lib/collections'
import type { LibraryHit } from '@/lib/resources'
import { errorLine, versioned, type Sought } from '@/lib/search-text'
import { figure, listed } from '@/lib/words'
import { withQuery } from '../_api/paths'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { Fates } from '../_symbols/fates'
import { Card } from '../_ui/card'
import { ShowMore } from '../_ui/first-few'
import { Link } from '../_ui/link'
import { Loaded } from '../_ui/states'
import { symbolUrl } from '../_ui/urls'

/** Each error is asked about by itself, so that a log may have any length. */
const AT_ONCE = 10

export function Errors({ errors }: { errors: Sought[] }): ReactNode {
  const [count, setCount] = useState(AT_ONCE)
  return (
    <Card title="Errors" note={`The log names ${figure(errors.length)} missing symbols or libraries.`}>
      <ul className="divide-y divide-line">
        {errors.slice(0, count).map((error) => (
          <ErrorRow key={versioned(error)} error={error} />
        ))}
      </ul>
      {errors.length > count && (
        <ShowMore
          label={`Show more of the other ${figure(errors.length - count)}`}
          onClick={() => setCount(count + AT_ONCE)}
        />
      )}
    </Card>
  )
}

function ErrorRow({ error }: { error: Sought }): ReactNode {
  const q = errorLine(error)
  const query = useResource(route('/search', { query: { q } }))
  const symbol = query.data?.errors[0]?.symbol
  const href = symbol ? symbolUrl(versioned({ ...error, name: symbol })) : withQuery('/search', { q })
  return (
    <li className="grid gap-x-6 gap-y-1.5 px-4 py-3 md:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <code className="line-clamp-3 break-all">
        <Link href={href}>{versioned(error)}</Link>
      </code>
      <div className="space-y-1.5 wrap-anywhere">
        <Loaded query={query}>
          {({ libraries, indexing }) => {
            if (symbol) return <SymbolAnswer name={symbol} version={error.version} />
            if (error.library) return <p className="text-muted">{libraryAnswer(libraries, error)}</p>
            return <p className="text-muted">No package {indexing && 'that is indexed so far '}has this name.</p>
          }}
        </Loaded>
      </div>
    </li>
  )
}

export function SymbolAnswer(symbol: Pick<Sought, 'name' | 'version'>): ReactNode {
  const query = useResource(route('/symbols/timeline', { query: { name: versioned(symbol) } }))
  return <Loaded query={query}>{(timeline) => <Fates timeline={timeline} />}</Loaded>
}

function libraryAnswer(hits: LibraryHit[], { version }: Sought): string {
  const placeOf = ({ snapshot }: LibraryHit): string => `${snapshot.distro} ${snapshot.release}`
  const places = (isMeant: (hit: LibraryHit) => boolean): string => listed(distinct(hits.filter(isMeant).map(placeOf)))
  const named = hits.filter(({ hasName }) => hasName)
  const others = hits.filter((hit) => !named.some((each) => placeOf(each) === placeOf(hit)))
  const having = places((hit) => hit.hasName && (!version || hit.hasSymbolVersion === true))
  const lacking = places((hit) => hit.hasName && hit.hasSymbolVersion === false)
  const unsure = version && places((hit) => hit.hasName && hit.hasSymbolVersion === null)
  return [
    having ? `It is in ${having}.` : 'No release is known to have it.',
    lacking && `The library lacks ${version} in ${lacking}.`,
    unsure && `Its versions are not known in ${unsure}.`,
    others[0] && `Other releases have ${listed(distinct(others.map((hit) => hit.library)), 4)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}
