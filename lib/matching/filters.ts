// The filters of lists. The API applies them, and so do published pages, which have no server.
import type { Component, KernelChange, PackageFile, SymbolChange } from '../resources'
import { knownComponent } from '../rocm/components'
import { nameMatcher, SHORTEST_SUBSTRING } from '../search-text'

export function packageFilter(query: {
  component?: string | undefined
  q?: string | undefined
}): (row: { name: string; component: string; sonames?: string[] }) => boolean {
  const part = query.q?.trim().toLowerCase() ?? ''
  return ({ name, component, sonames = [] }) =>
    (query.component ?? component) === component && [name, ...sonames].some((each) => each.toLowerCase().includes(part))
}

export function fileFilter<File extends Pick<PackageFile, 'path' | 'kind' | 'executable'>>(
  { q = '', kind }: { q?: string | undefined; kind?: string | undefined },
  targetStateOf: (file: File) => PackageFile['targetState'],
): (file: File) => boolean {
  const isOfKind = (file: File): boolean => {
    if (kind === 'dangling') return targetStateOf(file) === 'absent'
    return kind === 'executable' ? file.executable === true : (kind ?? file.kind) === file.kind
  }
  const part = q.trim().toLowerCase().replace(/^\.\//, '/')
  return (file) => `/${file.path.toLowerCase()}`.includes(part) && isOfKind(file)
}

export function changeFilter(query: {
  change?: string | undefined
  noise?: boolean | undefined
  q?: string | undefined
}): (row: SymbolChange | Pick<KernelChange, 'change' | 'name' | 'demangled'>) => boolean {
  const matches = nameMatcher(query.q)
  return (row) =>
    (query.change ?? row.change) === row.change &&
    (query.noise === undefined || query.noise === ('noise' in row && row.noise !== null)) &&
    matches(row)
}

/** Types are found by the same rules as symbols. */
export function typeFilter(query: string): (name: string) => boolean {
  const matches = nameMatcher(query)
  return (name) => (query.length < SHORTEST_SUBSTRING ? name === query : matches({ name, demangled: null }))
}

/** Components by part of their name, of a package's name, or by any other name that they go by. */
export function matchingComponents(components: Component[], query: string): Component[] {
  const text = query.trim().toLowerCase()
  const known = knownComponent(query.trim())
  return components.filter(
    ({ name, packages }) => name === known || [name, ...packages].some((each) => each.toLowerCase().includes(text)),
  )
}
