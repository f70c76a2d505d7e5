import type { SearchResult } from '@/lib/resources'
import { versioned } from '@/lib/search-text'
import { componentUrl, gpuUrl, symbolUrl, typeUrl } from '../_ui/urls'

/** The page of the one thing that a search found, or of the one that it names in full. */
export function onlyMatch({ sought, libraries, components, targets, types, symbols }: SearchResult): string | null {
  const matches = [
    ...components.map(({ name }) => ({ name, url: componentUrl(name) })),
    ...targets.map(({ processor }) => ({ name: processor, url: gpuUrl(processor) })),
    ...types.map(({ name }) => ({ name, url: typeUrl(name) })),
    ...symbols.map(({ name }) => ({ name, url: symbolUrl(versioned({ name, version: sought.version })) })),
  ]
  const [match, other] = matches.length > 1 ? matches.filter(({ name }) => name === sought.name) : matches
  return match && !other && libraries.length === 0 ? match.url : null
}
