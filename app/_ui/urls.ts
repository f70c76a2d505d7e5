import type { SnapshotRef } from '@/lib/resources'
import { withQuery, type Params, type Scope } from '../_api/paths'

export function releaseUrl(
  page: string,
  { distro, release, baseline, snapshot, entry, architecture }: Scope,
  params: Params = {},
): string {
  return withQuery(page, { distro, release, baseline, snapshot, entry, architecture, ...params })
}

export function packageUrl({ distro, release, snapshot }: Scope, name: string, params: Params = {}): string {
  return withQuery('/package', { distro, release, snapshot, name, ...params })
}

export function compareUrl(from: SnapshotRef, to: SnapshotRef, params: Params = {}): string {
  return withQuery('/compare', { from: `@${from.id}`, to: `@${to.id}`, ...params })
}

export function checkUrl(id: string): string {
  return withQuery('/checks', { id })
}

export function componentUrl(name: string): string {
  return withQuery('/component', { name })
}

export function gpuUrl(target: string): string {
  return withQuery('/gpu', { target })
}

/** With `name@version`, the timeline follows that version alone. */
export function symbolUrl(symbol: string): string {
  return withQuery('/symbol', { name: symbol })
}

export function typeUrl(name: string): string {
  return withQuery('/type', { name })
}
