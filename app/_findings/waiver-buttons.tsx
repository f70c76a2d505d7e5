import type { ReactNode } from 'react'
import type { Finding } from '@/lib/resources'
import { isWebUrl } from '@/lib/web-url'
import { counted } from '@/lib/words'
import { write } from '../_api/client'
import { RELEASE } from '../_api/routes'
import { Field } from '../_ui/fields'
import { WriteButton } from '../_writing/write-button'
import type { Judged } from './judged'
import { FindingChoice, followersOf, WaiverTerms } from './waiver-form'

interface WaiveButtonProps {
  opener?: string
  title: string
  offered: Finding[]
  chosen: Finding[]
  judged: Judged
}

function isOpen({ waiver, severity }: Finding): boolean {
  return !waiver && severity !== 'info'
}

function WaiveButton({ opener, title, offered, chosen, judged: { scope, candidate } }: WaiveButtonProps): ReactNode {
  // An address may name the present snapshot, and a waiver must meet the one that is newest when it arrives.
  const query = { baseline: scope.baseline, candidate: candidate?.id }
  const send = ({
    findings = '[]',
    reason = '',
    expiresAt = '',
    bugUrl,
    author,
  }: Record<string, string>): Promise<unknown> =>
    write('post', `${RELEASE}/waivers/batch`, {
      path: scope,
      query,
      body: { findings: JSON.parse(findings), reason, expiresAt, bugUrl, author },
    })
  return (
    <WriteButton label="Waive" opener={opener} title={title} send={send}>
      <FindingChoice offered={offered} chosen={chosen} />
      <p className="text-muted">
        A waiver covers the break that is shown. It covers nothing that joins it later, no second change to the same
        thing and no other soname.
        {candidate && ` It holds at once for ${scope.release} itself, and for all of its candidates.`}
      </p>
      <WaiverTerms />
    </WriteButton>
  )
}

/** What can be done about one finding. A past state offers nothing, since a waiver acts on the present. */
export function WaiverButtons({ finding, judged }: { finding: Finding; judged: Judged }): ReactNode {
  if (judged.past) return null
  // To revoke a base's waiver changes that release's verdict, so it is done on its page.
  if (finding.waiver) return !finding.waiver.base && <RevokeButton id={finding.waiver.id} />
  if (!isOpen(finding)) return null
  const chain = [finding, ...followersOf(finding, judged.findings ?? []).filter(isOpen)]
  return (
    <>
      <WaiveButton title="Waive this finding" offered={[finding]} chosen={[finding]} judged={judged} />
      {chain.length > 1 && (
        <WaiveButton
          opener={`Waive with its ${counted(chain.length - 1, 'consequence')}`}
          title="Waive this finding and what follows from it"
          offered={chain}
          chosen={chain}
          judged={judged}
        />
      )}
    </>
  )
}

/** Offers the findings that are shown, and those that follow from them. */
export function WaiveSeveralButton({ findings, judged }: { findings: Finding[]; judged: Judged }): ReactNode {
  const shown = new Set(findings.map(({ id }) => id))
  const offered = (judged.findings ?? findings)
    .filter(isOpen)
    .filter(({ id, causes }) => [id, ...causes].some((each) => shown.has(each)))
  if (judged.past || offered.length < 2) return null
  return (
    <WaiveButton opener="Waive several" title="Waive several findings" offered={offered} chosen={[]} judged={judged} />
  )
}

export function RevokeButton({ id }: { id: number }): ReactNode {
  return (
    <WriteButton
      label="Revoke"
      title="Revoke this waiver"
      send={({ reason }) => write('delete', '/waivers/{id}', { path: { id }, query: { reason } })}
    >
      <p>
        The finding counts again at once, and any other waiver that would keep it waived is revoked too. They stay in
        the audit trail.
      </p>
      <Field label="Reason">
        <input name="reason" className="field" />
      </Field>
    </WriteButton>
  )
}

export function BugLink({ url }: { url: string }): ReactNode {
  if (!isWebUrl(url)) return url
  return (
    <a href={url} rel="noreferrer nofollow" className="link">
      {url}
    </a>
  )
}
