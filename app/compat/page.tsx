'use client'

import type { ReactNode } from 'react'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { CopyButton } from '../_ui/copy-button'
import { Link } from '../_ui/link'
import { Page } from '../_ui/page'
import { Loaded } from '../_ui/states'
import { useUrlState } from '../_ui/use-url-state'
import { Answers } from './answers'
import { DropForm } from './drop-form'

const TITLE = 'Where does it run?'

export default function CompatPage(): ReactNode {
  const [{ id }] = useUrlState('id')
  if (id) return <KeptTable key={id} id={id} />
  return (
    <Page
      title={TITLE}
      lead="See on which releases your binary loads, and for which GPUs there is code all the way down."
    >
      <DropForm />
    </Page>
  )
}

function KeptTable({ id }: { id: string }): ReactNode {
  const query = useResource(route('/compat/{id}', { path: { id } }))
  const { data } = query
  const actions = (
    <>
      {data && <CopyButton label="Copy the link" text={() => `${location.origin}/compat?id=${data.id}`} />}
      {data && <CopyButton label="Copy as Markdown" text={() => data.markdown} />}
      <Link className="button" href="/compat">
        Try another file
      </Link>
    </>
  )
  return (
    <Page title={TITLE} actions={actions}>
      <Loaded query={query}>{(compat) => <Answers compat={compat} />}</Loaded>
    </Page>
  )
}
