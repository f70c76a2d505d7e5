import type { ReactNode } from 'react'
import type { TypeChange } from '@/lib/resources'
import { distinct } from '@/lib/collections'
import { counted, figure, listed } from '@/lib/words'
import { Badge, type Look } from '../../_ui/badge'
import { Icon } from '../../_ui/icon'
import { Link } from '../../_ui/link'
import { CodeBlock } from '../../_ui/text'
import { typeUrl } from '../../_ui/urls'
import { EnumDiff } from './enum-diff'
import { LayoutDiff } from './layout-diff'
import { LineDiff, SignatureDiff } from './signature-diff'

function gistOf({ view, reasons, doubts, stopsRebuild, notes }: TypeChange): string | undefined {
  if (view.form === 'text' && view.after === '') return stopsRebuild[0]
  if (view.form === 'layout' && view.before.size && view.after.size) {
    const [before, after] = [view.before.size, view.after.size].map(figure)
    return before === after ? `still ${after} bytes` : `${before} → ${after} bytes`
  }
  if (view.form !== 'enumerators')
    return view.form === 'text'
      ? `${view.before} → ${view.after}`
      : [...reasons, ...doubts, ...stopsRebuild, ...notes][0]
  const marks = view.enumerators.map(({ mark }) => mark).filter((mark) => mark !== 'same')
  return distinct(marks)
    .map((mark) => `${marks.filter((each) => each === mark).length} ${mark}`)
    .join(', ')
}

export function TypeSummary({ change, look }: { change: TypeChange; look: Look | null }): ReactNode {
  const importers = distinct(change.reachedBy.flatMap((reach) => reach.importers.map((importer) => importer.package)))
  return (
    <span className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
      <span>
        <code className="text-muted">{change.kind}</code> <code className="font-semibold">{change.name}</code>
      </span>{' '}
      {look && <Badge {...look} />} <span className="text-xs text-muted">{gistOf(change)}</span>{' '}
      {importers.length > 0 && (
        <span className={`text-xs sm:ml-auto ${look?.tone === 'bad' ? 'font-medium text-bad' : 'text-muted'}`}>
          used by {importers.length > 2 ? counted(importers.length, 'package') : listed(importers)}
        </span>
      )}
    </span>
  )
}

export function TypeDifference({ change }: { change: TypeChange }): ReactNode {
  const { name, kind, header, line, reasons, doubts, stopsRebuild, notes, witness, view } = change
  const isNamedType = !['function', 'variable', 'macro', 'constant'].includes(kind) && !/[.{]/.test(name)
  return (
    <>
      <ul className="max-w-4xl space-y-1 wrap-anywhere">
        {reasons.map((reason) => (
          <li key={reason} className="flex gap-2">
            <Icon name="warning" className="mt-0.5 text-bad" />
            {reason}
          </li>
        ))}
        {[...doubts, ...stopsRebuild].map((sentence) => (
          <li key={sentence} className="flex gap-2">
            <Icon name="warning" className="mt-0.5 text-warn" />
            {sentence}
          </li>
        ))}
        {notes.map((note) => (
          <li key={note} className="flex gap-2 text-muted">
            <Icon name="info" className="mt-0.5" />
            {note}
          </li>
        ))}
      </ul>
      {view.form === 'layout' && <LayoutDiff view={view} />}
      {view.form === 'enumerators' && <EnumDiff view={view} />}
      {view.form === 'signature' && <SignatureDiff name={name} view={view} />}
      {view.form === 'text' && view.after !== '' && <LineDiff before={view.before} after={view.after} />}
      {witness.length > 0 && <CodeBlock>{witness.join('\n')}</CodeBlock>}
      <p className="text-xs text-muted">
        Declared in <code>{line ? `${header}:${line}` : header}</code>.{' '}
        {isNamedType && <Link href={typeUrl(name)}>See it in every release</Link>}
      </p>
    </>
  )
}
