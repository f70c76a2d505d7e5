// Words for migrations and removals, which the pages share.
import type { CandidateResult, MigrationCompanions } from '../resources'
import { counted, listed } from '../words'

/** What a candidate does, as a list for people. */
export function changeInWords(
  { candidates, removed, migration }: Pick<CandidateResult, 'candidates' | 'removed' | 'migration'>,
  most?: number,
): string {
  const added = migration
    ? `${listed(migration.sources, most)} from ${migration.from}`
    : listed(
        candidates.map(({ name, version }) => `${name} ${version}`.trim()),
        most,
      )
  const names = [...new Set(removed.map(({ name }) => name))]
  return [added, names.length > 0 && `the removal of ${listed(names, most)}`].filter(Boolean).join(', with ')
}

export function companionsInWords({ sources, without, remaining, isSmallest }: MigrationCompanions): string {
  const more = [listed(sources, Infinity), without.length > 0 && `the removal of ${listed(without, Infinity)}`]
    .filter(Boolean)
    .join(', and ')
  const caution = isSmallest ? '' : ' The search was cut short, so a better set may exist.'
  if (remaining.length === 0) return `It must go together with ${more}, and then brings no new blocker.${caution}`
  const stay = `${counted(remaining.length, 'new blocker')} ${remaining.length === 1 ? 'stays' : 'stay'}`
  return more
    ? `No set of sources lets it pass. It must go together with ${more}, and even then ${stay}.${caution}`
    : `No other source helps: ${stay} whatever goes with it.${caution}`
}

const SHOWN_BLOCKERS = 5

/** What stays is listed where it differs from the findings, which are of the change as it was asked for. */
export function companionLines(companions: MigrationCompanions): string[] {
  const { sources, without, remaining } = companions
  const lines = sources.length + without.length > 0 ? remaining.map(({ message }) => `Stays: ${message}`) : []
  const rest = lines.length > SHOWN_BLOCKERS ? [`… and ${lines.length - SHOWN_BLOCKERS} more`] : []
  return [companionsInWords(companions), ...lines.slice(0, SHOWN_BLOCKERS), ...rest]
}
