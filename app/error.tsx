'use client'

import type { ReactNode } from 'react'
import { Page } from './_ui/page'
import { Failure } from './_ui/states'

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return (
    <Page title="This page could not be drawn">
      <Failure error={error} retry={() => location.reload()} />
    </Page>
  )
}
