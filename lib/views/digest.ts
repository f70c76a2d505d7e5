import { lookUpSnapshot } from '../db/releases'
import { select, verdictBefore } from '../db/selection'
import type { Store } from '../db/store'
import { chatMessage, type DigestLine } from '../output/digest'
import { judgeSelection } from '../use-cases/verdict-log'
import { carriesOver } from '../verdict/carried'
import type { JudgedFinding } from '../verdict/verdict'
import { counted, figure } from '../words'

const LISTED_FINDINGS = 8
const PREDICATES = { ready: 'is ready to ship', blocked: 'is blocked', unknown: 'cannot be judged' }

/** A snapshot's verdict, and what it brings since the one before, as a chat message. Null for one that is gone. */
export async function digestOf(store: Store, snapshotId: number, publicUrl: string): Promise<object | null> {
  const { db } = store
  const snapshot = await lookUpSnapshot(db, snapshotId)
  if (!snapshot) return null
  const place = { distro: snapshot.distro, release: snapshot.release }
  const selection = await select(db, { ...place, snapshot: snapshotId })
  const { verdict, summary, findings } = await judgeSelection(store, selection)
  const previous = await verdictBefore(db, snapshot)
  const before = previous && (await judgeSelection(store, previous))

  const matters = ({ severity }: JudgedFinding): boolean => severity !== 'info'
  const known = new Map(before?.findings.filter(matters).map((finding) => [finding.id, finding]))
  const brought = findings.filter((finding) => {
    const old = known.get(finding.id)
    return matters(finding) && !finding.waiver && !(old && carriesOver(old, finding))
  })
  const gone = [...known.keys()].filter((id) => !findings.some((each) => each.id === id)).length
  const roots = brought.filter(({ causes }) => !brought.some(({ id }) => causes.includes(id))).slice(0, LISTED_FINDINGS)

  const link = (label: string, more: Record<string, string> = {}): DigestLine['link'] => {
    const query = new URLSearchParams({ ...place, snapshot: String(snapshotId), ...more })
    return { label, url: new URL(`readiness?${query}`, publicUrl.replace(/\/?$/, '/')).href }
  }
  const partial = selection.snapshot.complete ? '' : ' This is a partial release.'
  const since = before
    ? `Since the snapshot before, which was ${before.verdict}: ${counted(brought.length, 'finding')} new or grown, ${figure(gone)} gone.`
    : "This is the release's first snapshot."
  const rest = brought.length - roots.length
  return chatMessage(
    {
      text: `${place.distro} ${place.release} ${PREDICATES[verdict]}. ${summary}${partial}`,
      link: link('Open the report'),
    },
    [
      { text: since, link: null },
      ...roots.map(({ id, severity, message, component, package: name }) => ({
        text: `${severity === 'blocker' ? 'Blocker' : 'Warning'} in ${name ?? component}: ${message}`,
        link: link('Evidence', { finding: id }),
      })),
      ...(rest > 0 ? [{ text: `The report has ${figure(rest)} more.`, link: null }] : []),
    ],
  )
}
