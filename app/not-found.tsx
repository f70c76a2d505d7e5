import type { ReactNode } from 'react'
import { Link } from './_ui/link'
import { Page } from './_ui/page'

export default function NotFound(): ReactNode {
  return (
    <Page title="No such page" lead="The address may be mistyped.">
      <Link href="/">Go to the overview</Link>
    </Page>
  )
}
