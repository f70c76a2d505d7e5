'use client'

import Script from 'next/script'
import type { ReactNode } from 'react'
import { API_ROOT } from '../_api/routes'
import { Page } from '../_ui/page'
import './swagger.css'

declare function SwaggerUIBundle(options: object): void

const DOCUMENT = `${API_ROOT}/openapi.json`

/** Swagger's scrolling boxes take no focus, so the keyboard could not reach the end of a long answer. */
function focusableAnswers(root: HTMLElement | null): () => void {
  const observer = new MutationObserver(() => {
    for (const box of root?.querySelectorAll<HTMLElement>('.microlight:not([tabindex])') ?? []) box.tabIndex = 0
  })
  if (root) observer.observe(root, { childList: true, subtree: true })
  return () => observer.disconnect()
}

export default function ApiDocsPage(): ReactNode {
  return (
    <Page
      title="REST API"
      lead="Everything that these pages show. Reads are open, and writes take a bearer token."
      actions={
        <a className="button" href={DOCUMENT}>
          openapi.json
        </a>
      }
    >
      <link rel="stylesheet" href="/swagger-ui/swagger-ui.css" precedence="default" />
      <div id="swagger" ref={focusableAnswers} className="panel min-h-96" />
      <Script
        src="/swagger-ui/swagger-ui-bundle.js"
        onReady={() =>
          void SwaggerUIBundle({
            dom_id: '#swagger',
            url: DOCUMENT,
            validatorUrl: null,
            syntaxHighlight: false,
            defaultModelsExpandDepth: 0,
          })
        }
      />
    </Page>
  )
}
