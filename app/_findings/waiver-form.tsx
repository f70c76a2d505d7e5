import { useState, type ReactNode } from 'react'
import type { Finding } from '@/lib/resources'
import { counted, figure } from '@/lib/words'
import { Badge } from '../_ui/badge'
import { Field } from '../_ui/fields'
import { day } from '../_ui/format'
import { SEVERITY_TONES } from './check-reference'

function inDays(days: number): string {
  return day(new Date(Date.now() + days * 86_400_000).toISOString())
}

export function followersOf(root: Finding, findings: Finding[]): Finding[] {
  return findings.filter(({ causes }) => causes.includes(root.id))
}

interface FindingChoiceProps {
  offered: Finding[]
  /** Those that are ticked at first. */
  chosen: Finding[]
}

/** It keeps the findings as they were when it opened, so that no refresh changes what is waived unseen. */
export function FindingChoice({ offered, chosen }: FindingChoiceProps): ReactNode {
  const [seen, setSeen] = useState(offered)
  const [ticked, setTicked] = useState(new Set(chosen.map(({ id }) => id)))
  const picked = seen.filter(({ id }) => ticked.has(id))
  const tick = (findings: Finding[], isOn: boolean): void => {
    const ids = findings.map(({ id }) => id)
    setTicked(new Set(isOn ? [...ticked, ...ids] : [...ticked].filter((id) => !ids.includes(id))))
  }
  const hasChanged = picked.some(({ id, extent }) => offered.find((each) => each.id === id)?.extent !== extent)
  const blockers = seen.filter(({ severity }) => severity === 'blocker')
  const isAll = picked.length === seen.length
  return (
    <div className="space-y-2">
      <input
        type="hidden"
        name="findings"
        value={JSON.stringify(picked.map(({ id, extent }) => ({ findingId: id, extent })))}
      />
      {seen.length === 1 && isAll ? (
        <p className="wrap-anywhere">{seen[0]?.message}</p>
      ) : (
        <>
          <div className="flex flex-wrap items-center justify-between gap-x-3">
            <span className="caption">{`${figure(picked.length)} of ${counted(seen.length, 'finding')} selected`}</span>
            {blockers.length > 0 && blockers.length < seen.length && (
              <button
                type="button"
                className="link ml-auto text-xs"
                onClick={() => setTicked(new Set(blockers.map(({ id }) => id)))}
              >
                Select only the {blockers.length > 1 ? `${figure(blockers.length)} blockers` : 'blocker'}
              </button>
            )}
            <button type="button" className="link text-xs" onClick={() => tick(seen, !isAll)}>
              {isAll ? 'Select none' : 'Select all'}
            </button>
          </div>
          <ul aria-label="Findings" className="panel max-h-64 divide-y divide-line overflow-y-auto">
            {seen.map((finding) => (
              <Choice
                key={finding.id}
                finding={finding}
                followers={followersOf(finding, seen)}
                isTicked={ticked.has(finding.id)}
                tick={tick}
              />
            ))}
          </ul>
        </>
      )}
      {hasChanged && (
        <div
          role="status"
          className="flex flex-wrap items-center justify-between gap-2 rounded-lg bg-warn-soft px-4 py-2 text-warn"
        >
          What you chose has changed since you opened this.
          <button type="button" className="button text-ink" onClick={() => setSeen(offered)}>
            Show it as it is now
          </button>
        </div>
      )}
    </div>
  )
}

interface ChoiceProps {
  finding: Finding
  followers: Finding[]
  isTicked: boolean
  tick: (findings: Finding[], isOn: boolean) => void
}

function Choice({ finding, followers, isTicked, tick }: ChoiceProps): ReactNode {
  return (
    <li className="px-3 py-2">
      <label className="flex gap-2.5">
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0 accent-accent"
          checked={isTicked}
          onChange={(event) => tick([finding], event.target.checked)}
        />
        <span className="min-w-0 wrap-anywhere">
          <span className="flex flex-wrap items-center gap-x-2 font-medium">
            {finding.package ?? finding.component}
            <Badge tone={SEVERITY_TONES[finding.severity]} label={finding.severity} />
            {finding.causes.length > 0 && <Badge tone="plain" label="down the chain" />}
          </span>
          <span className="text-xs text-muted">{finding.message}</span>
        </span>
      </label>
      {followers.length > 0 && (
        <button type="button" className="link ml-6.5 text-xs" onClick={() => tick([finding, ...followers], true)}>
          Select with its {counted(followers.length, 'consequence')}
        </button>
      )}
    </li>
  )
}

export function WaiverTerms(): ReactNode {
  return (
    <>
      <Field label="Reason">
        <textarea name="reason" aria-required className="field h-20 py-1.5" />
      </Field>
      <Field label="Bug">
        <input name="bugUrl" inputMode="url" placeholder="https://… (optional)" className="field" />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Expires">
          <input
            name="expiresAt"
            type="date"
            aria-required
            min={inDays(1)}
            defaultValue={inDays(30)}
            className="field"
          />
        </Field>
        <Field label="Author">
          <input name="author" placeholder="The token's name" className="field" />
        </Field>
      </div>
    </>
  )
}
