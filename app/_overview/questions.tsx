import type { ReactNode } from 'react'
import type { Release } from '@/lib/resources'
import { isOffered } from '../_api/site'
import { Card } from '../_ui/card'
import { Icon } from '../_ui/icon'
import { Link } from '../_ui/link'
import { releaseUrl } from '../_ui/urls'
import { useMatrixUrl } from './changes'

export function Questions({ release }: { release: Release }): ReactNode {
  const of = (page: string): string => releaseUrl(page, release.snapshot)
  const name = `${release.distro} ${release.name}`
  const questions = [
    [of('/readiness'), 'Can I ship this?', `The verdict on ${name}, and what to do`],
    [useMatrixUrl(release), 'Which GPUs did we gain or lose?', 'Every library against every gfx target'],
    ['/gpu', 'Does the stack ship code for my GPU?', 'By product name, or from rocminfo'],
    [of('/dependencies'), 'Who breaks, and what must be rebuilt?', 'Importers, the graph and the rebuild order'],
    ['/search', 'When did a symbol appear or vanish?', 'Symbols, kernels and types, across distros'],
    [
      releaseUrl('/candidate', release.snapshot),
      'What if I upload this?',
      'Judge a package or a patch before it lands',
    ],
  ] as const
  return (
    <Card title="Questions">
      <ul className="grid grid-cols-1 gap-px bg-line *:bg-surface sm:grid-cols-2 sm:*:last:odd:col-span-2 lg:grid-cols-3">
        {questions
          .filter(([href]) => isOffered(href))
          .map(([href, question, answer]) => (
            <li key={href}>
              <Link
                href={href}
                className="flex h-full items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
              >
                <span className="flex-1">
                  <span className="block font-medium">{question}</span>
                  <span className="text-xs text-muted">{answer}</span>
                </span>
                <Icon name="chevron" className="text-muted" />
              </Link>
            </li>
          ))}
      </ul>
    </Card>
  )
}
