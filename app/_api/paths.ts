import type { SnapshotRef } from '@/lib/resources'

export interface ReleaseName {
  distro: string
  release: string
}

/** A release, and what to judge instead of its newest snapshot and its default baseline. */
export interface Scope extends ReleaseName {
  baseline?: string | null
  snapshot?: string | null
  /** An entry of the verdict's history. */
  entry?: string | null
  architecture?: string | null
}

export function pinnedScope({ distro, release, id, architecture }: SnapshotRef, baseline: SnapshotRef | null): Scope {
  return { distro, release, architecture, snapshot: String(id), baseline: `@${baseline?.id ?? 'none'}` }
}

export type Params = Record<string, string | number | boolean | null | undefined>

/** The parameters that have a value. Each item of a list repeats the name. */
export function queryString(params: Record<string, unknown>): string {
  const given = Object.entries(params).filter(([, value]) => (value ?? '') !== '')
  return String(
    new URLSearchParams(given.flatMap(([name, value]) => [value].flat().map((item) => [name, String(item)]))),
  )
}

export function withQuery(page: string, params: Params): string {
  const query = queryString(params)
  return query ? `${page}${page.includes('?') ? '&' : '?'}${query}` : page
}
