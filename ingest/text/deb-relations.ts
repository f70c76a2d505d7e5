import type { DeclaredRelations } from '@/lib/facts'

export function relationsIn(...values: (string | undefined)[]): string[] {
  return values
    .flatMap((value) => value?.split(',') ?? [])
    .map((relation) => relation.trim().replace(/\s+/g, ' '))
    .filter(Boolean)
}

/** Of a control file or a stanza of an index, whose fields `field` gives by their names in lower case. */
export function debRelations(field: (name: string) => string | undefined): {
  dependencies: string[]
  relations: Partial<DeclaredRelations>
} {
  const preDepends = relationsIn(field('pre-depends'))
  // A conflict holds for every architecture, so there `:any` adds nothing.
  const against = (name: string): string[] => relationsIn(field(name)?.replaceAll(/:any\b/g, ''))
  return {
    dependencies: [...preDepends, ...relationsIn(field('depends'))],
    relations: {
      preDepends,
      provides: relationsIn(field('provides')),
      conflicts: against('conflicts'),
      breaks: against('breaks'),
      replaces: against('replaces'),
      multiArch: field('multi-arch')?.toLowerCase() ?? null,
    },
  }
}
