'use client'

import { useEffect, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react'
import { LONGEST_PUBLISHED_NAME } from '@/lib/published/manifest'
import type { SearchResult } from '@/lib/resources'
import { errorLine, errorsIn } from '@/lib/search-text'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { PUBLISHED } from '../_api/site'
import { ComponentTable } from '../_builds/component-table'
import { GpuTiles } from '../_gpus/gpu-tiles'
import { IndexingNote } from '../_symbols/indexing-note'
import { forAddress, isLog } from '../_symbols/pasted'
import { Card } from '../_ui/card'
import { Field } from '../_ui/fields'
import { useOpen } from '../_ui/link'
import { Page } from '../_ui/page'
import { Empty, Loaded } from '../_ui/states'
import { useSettled } from '../_ui/use-settled'
import { inPlace, useUrlState } from '../_ui/use-url-state'
import { Errors, SymbolAnswer } from './errors'
import { Hits } from './hits'
import { LibraryHits } from './library-hits'
import { onlyMatch } from './only-match'
import { SymbolRow } from './symbol-row'
import { TypeRow } from './type-row'

export default function SearchPage(): ReactNode {
  const [{ q: address }, set] = useUrlState('q')
  const [typed, setTyped] = useState({ text: address, address })
  const text = typed.address === address ? typed.text : address
  const settled = useSettled(text.trim())
  const errors = useMemo(() => errorsIn(settled), [settled])
  const q = errors[0] ? errorLine(errors[0]) : settled
  const isSingle = errors.length < 2 && q !== '' && !isLog(q)
  const query = useResource(isSingle ? route('/search', { query: { q } }) : null, ({ indexing }) => indexing)
  const open = useOpen()
  // Enter may come before the answer to the text that it was pressed on.
  const [entered, setEntered] = useState<string | null>(null)
  const isAnswered = isSingle && entered === settled && !query.isPlaceholderData
  const destination = isAnswered && query.data ? onlyMatch(query.data) : null
  useEffect(() => {
    if (destination) open(destination)
  }, [destination, open])
  const type = (next: string): void => {
    const q = forAddress(next)
    setEntered(null)
    setTyped({ text: next, address: q })
    inPlace(() => set({ q }))
  }
  const enter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    setEntered(text.trim())
  }
  return (
    <Page title="Search" lead="A symbol, a kernel or a type leads to its timeline across distros.">
      <Field label="A package, a GPU, a type, a symbol or kernel, or a log with a loader's or linker's error lines">
        <textarea
          className="field h-auto max-h-40 min-h-10 w-full max-w-2xl px-3 py-2.5 field-sizing-content"
          placeholder="rocblas, 7900 XTX, hipMalloc, hipDeviceProp_t…"
          spellCheck={false}
          autoFocus
          value={text}
          onChange={(event) => type(event.target.value)}
          onKeyDown={enter}
        />
      </Field>
      {errors.length > 1 && <Errors key={settled} errors={errors} />}
      {errors.length < 2 && isLog(q) && (
        <Empty title="This text names no missing symbol or library">
          Paste the lines with <code>undefined symbol</code>, <code>undefined reference</code> or <code>not found</code>
          , or search for one name.
        </Empty>
      )}
      {isSingle && <Loaded query={query}>{(result) => <Results q={q} result={result} />}</Loaded>}
      {PUBLISHED && settled && (
        <p className="text-xs text-muted">
          This site leaves out symbols and kernels whose mangled names have over {LONGEST_PUBLISHED_NAME} characters.
        </p>
      )}
    </Page>
  )
}

function Results({ q, result }: { q: string; result: SearchResult }): ReactNode {
  const { sought, libraries, components, targets, symbols, moreSymbols, types, moreTypes, indexing } = result
  const symbol = result.errors[0]?.symbol ?? (sought.version && symbols.find(({ name }) => name === sought.name)?.name)
  // What has the very name must not lie below a long list of others that only hold it.
  const isSymbol = symbols[0]?.name === sought.name && types[0]?.name !== sought.name
  const hits = [
    <Hits
      key={`types ${q}`}
      title="Types"
      all={route('/types', { query: { q } })}
      first={types}
      hasMore={moreTypes}
      row={TypeRow}
    />,
    <Hits
      key={`symbols ${q}`}
      title="Symbols and kernels"
      all={route('/symbols', { query: { q } })}
      first={symbols}
      hasMore={moreSymbols}
      row={SymbolRow}
    />,
  ]
  return (
    <>
      {indexing && <IndexingNote />}
      {sought.name !== q && (
        <p className="wrap-anywhere text-muted">
          Looking for {sought.library ? 'the library' : 'the name'} <code className="text-ink">{sought.name}</code>
          {sought.version && !sought.library && `, at version ${sought.version}`}.
        </p>
      )}
      {symbol && (
        <section aria-label="Answer" className="panel space-y-1.5 p-4">
          <SymbolAnswer name={symbol} version={sought.version} />
        </section>
      )}
      {libraries.length > 0 && <LibraryHits libraries={libraries} sought={sought} />}
      {targets.length > 0 && <GpuTiles gpus={targets} />}
      {components.length > 0 && (
        <Card title="Components">
          <ComponentTable components={components} />
        </Card>
      )}
      {isSymbol ? hits.toReversed() : hits}
      {libraries.length + components.length + targets.length + types.length + symbols.length === 0 && (
        <Empty title={`Nothing matches “${sought.name}”`} />
      )}
    </>
  )
}
