import type { Metadata } from 'next'
import { Suspense, type ReactNode } from 'react'
import { Providers } from './_shell/providers'
import { TopBar } from './_shell/top-bar'
import { Loading } from './_ui/states'
import './globals.css'

export const metadata: Metadata = {
  description: 'Release readiness and ABI drift of ROCm packages, per release and per gfx target',
}

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <head>
        {/* Metadata is redrawn on each navigation, and in that gap browsers ask for /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>
        <a href="#content" className="button fixed top-2 left-2 z-50 not-focus:sr-only">
          Skip to the content
        </a>
        <a href="#grid" className="button fixed top-2 left-2 z-50 not-focus:sr-only not-[body:has(#grid)_*]:hidden">
          Skip to the grid
        </a>
        <TopBar />
        <main id="content" className="mx-auto max-w-[88rem] px-4 pt-6 pb-16 sm:px-6">
          {/* Pages read the query string, which only the browser knows. */}
          <Suspense fallback={<Loading />}>
            <Providers>{children}</Providers>
          </Suspense>
        </main>
      </body>
    </html>
  )
}
