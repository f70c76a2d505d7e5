import type { ReactNode } from 'react'
import type { ImportsChecked, Timeline, TimelineEntry } from '@/lib/resources'
import { distinct } from '@/lib/collections'
import { counted, listed } from '@/lib/words'
import { DataMarks } from '../_release/data-marks'
import { lineName } from '../_symbols/fates'
import { Card } from '../_ui/card'
import { minute } from '../_ui/format'
import { Link } from '../_ui/link'
import { chips } from '../_ui/text'
import { PRESENCE_LOOKS, Step, Steps } from '../_ui/timeline'
import { packageUrl } from '../_ui/urls'

type Line = Timeline['lines'][number]

/** One distro's releases, once for each library and symbol version. */
export function DistroTimeline({ distro, lines }: { distro: string; lines: Line[] }): ReactNode {
  return (
    <Card title={distro}>
      <div className="divide-y divide-line">
        {lines.map((line) => (
          <div key={lineName(line)} role="group" aria-label={lineName(line) || 'Releases'}>
            <p className="px-4 pt-3 wrap-anywhere text-muted">
              <code className="font-semibold text-ink">{lineName(line)}</code> {noteOn(line)}
            </p>
            <Steps entries={line.releases}>{(entry) => <Release key={entry.snapshot.id} entry={entry} />}</Steps>
          </div>
        ))}
      </div>
    </Card>
  )
}

function noteOn({ releases }: Line): string {
  const changes = releases.flatMap(({ change, snapshot }) => (change ? `${change} in ${snapshot.release}` : []))
  const unknown = releases.filter(({ presence }) => presence === 'unknown').length
  const present = releases.filter(({ presence }) => presence === 'present').length
  return `Seen in ${present} of ${counted(releases.length, 'release')}${unknown > 0 ? `, and not known for ${unknown}` : ''}.${changes.length > 0 ? ` It ${listed(changes)}.` : ''}`
}

function Release({ entry }: { entry: TimelineEntry }): ReactNode {
  const { snapshot, presence, change, providers, importers, importsChecked, history, indexing } = entry
  const isImportable = importers.length > 0 || change === 'vanished' || providers.some(({ role }) => role === 'export')
  return (
    <Step title={snapshot.release} look={PRESENCE_LOOKS[change ?? presence]} marks={<DataMarks snapshot={snapshot} />}>
      {providers.map((provider, index) => (
        <Provider key={index} provider={provider} isOther={presence === 'absent'} />
      ))}
      {presence === 'unknown' && <p className="text-muted">{whyUnknown(entry)}</p>}
      {importers.length > 0 && (
        <div className="flex gap-2">
          <span className="shrink-0 text-muted">Imported by</span>
          {chips(distinct(importers.map((importer) => importer.package)), (name) => packageUrl(snapshot, name))}
        </div>
      )}
      {isImportable && !indexing && (
        <p className="text-muted empty:hidden">{importsRemark(importsChecked, importers.length > 0)}</p>
      )}
      {history.map((past) => (
        <p key={past.snapshot.id} className="text-muted">
          It {past.change} in snapshot @{past.snapshot.id}, {minute(past.snapshot.createdAt)}.
        </p>
      ))}
    </Step>
  )
}

function whyUnknown({ providers, indexing }: TimelineEntry): string {
  if (providers.length > 0) return 'Its evidence does not show symbol versions.'
  return indexing
    ? 'Its names are still being indexed.'
    : 'The package that would hold it was not ingested, or its evidence cannot show this name.'
}

function importsRemark({ packages, unchecked, whole }: ImportsChecked, isImported: boolean): string {
  if (packages === 0) return 'Importers were not checked: no package here shows what it imports.'
  const gaps = [...unchecked, ...(whole ? [] : ['the packages that were not ingested'])]
  return [
    !isImported && `Nothing imports it in the ${counted(packages, 'package')} checked.`,
    gaps.length > 0 && `Not checked for imports: ${listed(gaps, 4)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function Provider({
  provider,
  isOther,
}: {
  provider: TimelineEntry['providers'][number]
  isOther: boolean
}): ReactNode {
  const { role, library, targets, version, symbolVersions } = provider
  return (
    <p>
      {role === 'kernel' ? 'A kernel of' : 'Exported by'} <code>{library}</code> in{' '}
      <Link href={packageUrl(provider, provider.package)}>{`${provider.package} ${version}`}</Link>
      {isOther && `, but only ${symbolVersions[0] ? `at ${listed(symbolVersions)}` : 'without a version'}`}
      {targets.length > 0 && <span className="text-muted"> for {targets.join(', ')}</span>}
    </p>
  )
}
