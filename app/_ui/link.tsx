import NextLink from 'next/link'
import type { ComponentProps, ReactNode } from 'react'

/** It does not prefetch: a table can hold hundreds of links to one page, and each would be a request. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} className="link" {...props} />
}
