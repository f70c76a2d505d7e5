import { useState, type ReactNode } from 'react'
import type { Finding } from '@/lib/resources'
import { entryOf } from '@/lib/collections'
import { listed } from '@/lib/words'
import { pinnedScope } from '../_api/paths'
import { RELEASE, route } from '../_api/routes'
import { SymbolLink } from '../_symbols/symbol-link'
import { TextFilter } from '../_ui/fields'
import { NoMatch } from '../_ui/states'
import { useSettled } from '../_ui/use-settled'
import { ServerList, VirtualList } from '../_ui/virtual-list'
import type { Judged } from './judged'

const ROWS_IN_VIEW = 12

export function FindingSymbols({ finding, judged }: { finding: Finding; judged: Judged }): ReactNode {
  const [text, setText] = useState('')
  const q = useSettled(text)
  const { candidate } = judged
  if (candidate) {
    return (
      <VirtualList label="Symbols" items={finding.symbols} total={finding.symbols.length}>
        {(name) => <SymbolLink name={name} demangled={entryOf(candidate.demangled, name) ?? null} />}
      </VirtualList>
    )
  }
  // While another baseline loads, the address is ahead of the finding on screen.
  const { distro, release, ...pinned } = pinnedScope(judged.snapshot, judged.baseline)
  return (
    <div className="space-y-2">
      {finding.symbolCount > ROWS_IN_VIEW && <TextFilter label="Find a symbol" value={text} onChange={setText} />}
      <ServerList
        label="Symbols"
        route={route(`${RELEASE}/findings/{id}/symbols`, {
          path: { distro, release, id: finding.id },
          query: { ...pinned, ...(finding.since !== null && { baseline: null }), q },
        })}
        empty={<NoMatch what="symbols" filters={{ q }} onChange={() => setText('')} />}
      >
        {({ importers, ...symbol }) => (
          <div className="flex flex-wrap items-baseline gap-x-3">
            <SymbolLink {...symbol} />
            {importers.length > 0 && <span className="text-xs text-bad">imported by {listed(importers, 3)}</span>}
          </div>
        )}
      </ServerList>
    </div>
  )
}
