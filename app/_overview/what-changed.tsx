import type { ReactNode } from 'react'
import { distinct } from '@/lib/collections'
import type { Release, ReleaseChanges } from '@/lib/resources'
import { processorOf } from '@/lib/rocm/targets'
import { counted, listed } from '@/lib/words'
import { withQuery } from '../_api/paths'
import { uploadInWords } from '../_pictures/component-mark'
import { driftUrl } from '../_pictures/urls'
import { DataMarks } from '../_release/data-marks'
import { TONES, type Tone } from '../_ui/badge'
import { minute } from '../_ui/format'
import { Icon, type IconName } from '../_ui/icon'
import { Link } from '../_ui/link'
import { Loaded } from '../_ui/states'
import { compareUrl, releaseUrl } from '../_ui/urls'
import { BlockerList } from './blocker-list'
import { isUpload, useChangesWithFixes } from './changes'

function headlineOf(release: Release, changes: ReleaseChanges): { title: string; tone: Tone; icon: IconName } {
  const { name, verdict } = release
  const { baseline } = changes.step
  const since = isUpload(changes) ? 'with its last upload' : `since ${baseline?.release}`
  if (changes.new[0])
    return { title: `${name} has ${counted(changes.new.length, 'new blocker')} ${since}`, tone: 'bad', icon: 'cross' }
  if (changes.standing[0]) {
    const title = baseline
      ? `${name} is still blocked; nothing new broke ${since}`
      : `${name} has ${counted(changes.standing.length, 'blocker')}`
    return { title, tone: 'plain', icon: 'clock' }
  }
  return verdict === 'ready'
    ? { title: `${name} is ready`, tone: 'good', icon: 'check' }
    : { title: `${name} could not be fully checked`, tone: 'warn', icon: 'question' }
}

function harmOf({ summary }: Release, changes: ReleaseChanges): string {
  const applications = distinct(changes.new.flatMap((blocker) => blocker.applications))
  const gpus = distinct(changes.new.flatMap(({ targets }) => targets.map(processorOf)))
  const hit = [
    applications[0] && counted(applications.length, 'application'),
    gpus[0] && counted(gpus.length, 'GPU target'),
  ]
  const known = hit.flatMap((each) => each ?? [])
  if (known[0]) return `${changes.new[1] ? 'They hit' : 'It hits'} ${listed(known)}.`
  return changes.step.baseline ? summary : `${summary} There is nothing earlier to compare with.`
}

export function WhatChanged({ release }: { release: Release }): ReactNode {
  return (
    <section aria-label="What changed" className="panel">
      <Loaded query={useChangesWithFixes(release)}>
        {(changes) => <Changes release={release} changes={changes} />}
      </Loaded>
    </section>
  )
}

function Changes({ release, changes }: { release: Release; changes: ReleaseChanges }): ReactNode {
  const { snapshot, baseline, uploads, unreadable } = changes.step
  const { title, tone, icon } = headlineOf(release, changes)

  const history = driftUrl('faults', { distro: release.distro, within: isUpload(changes) ? release.name : null })
  const uploaded = uploads.map(uploadInWords)
  return (
    <>
      <div className="flex gap-3.5 p-4">
        <span className={`grid size-10 shrink-0 place-items-center rounded-lg text-lg ${TONES[tone]}`}>
          <Icon name={icon} />
        </span>
        <div className="min-w-0 space-y-0.5 wrap-anywhere">
          <h2 className="text-lg leading-6 font-semibold tracking-tight">{title}</h2>
          <p className="text-muted">
            {harmOf(release, changes)} <DataMarks snapshot={snapshot} />
          </p>
          {isUpload(changes) && (
            <p className="text-xs text-muted">
              {minute(snapshot.createdAt)}
              {uploaded[0] && `: ${listed(uploaded, 3)}`}
            </p>
          )}
          {unreadable[0] && changes.new[0] && (
            <p className="text-xs text-warn">Could not read {listed(unreadable, 3)}.</p>
          )}
        </div>
      </div>
      <BlockerList
        kind="new"
        blockers={changes.new}
        count={6}
        hrefOf={({ id }) => releaseUrl('/readiness', snapshot, { finding: id })}
      />
      <BlockerList
        kind="fixed"
        blockers={changes.fixed}
        count={2}
        hrefOf={({ component }) => withQuery(history, { component })}
      />
      <BlockerList
        kind="standing"
        blockers={changes.standing}
        count={changes.new[0] ? 2 : 5}
        hrefOf={({ id }) => releaseUrl('/readiness', snapshot, { finding: id })}
      />
      <div className="flex flex-wrap gap-2 border-t border-line px-4 py-3">
        <Link className="button button-primary" href={releaseUrl('/readiness', snapshot)}>
          The verdict on {release.name}
        </Link>
        {baseline && (
          <Link className="button" href={compareUrl(baseline, snapshot)}>
            Every change
          </Link>
        )}
        <Link className="button" href={history}>
          Blockers over time
        </Link>
      </div>
    </>
  )
}
