import type { Problem, SnapshotRef } from '@/lib/api/schemas'
import { withQuery, type Params } from '../_ui/urls'

export const TOKEN_KEY = 'rocm-health-token'

export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail)
  }
}

export interface ReleaseName {
  distro: string
  release: string
}

/** A release, and what to judge instead of its newest snapshot and its default baseline. */
export interface Scope extends ReleaseName {
  baseline?: string | null
  snapshot?: string | null
}

export function pinnedScope({ distro, release, id }: SnapshotRef, baseline: SnapshotRef | null): Scope {
  return { distro, release, snapshot: String(id), baseline: `@${baseline?.id ?? 'none'}` }
}

/** A template tag that percent-encodes each value as one path segment. */
export function route(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent))
}

export function releaseRoute({ distro, release }: ReleaseName): string {
  return route`/distros/${distro}/releases/${release}`
}

/** The address of a resource that depends on the judged snapshot and its baseline. */
export function judgedRoute(scope: Scope, resource: string, params: Params = {}): string {
  const { baseline, snapshot } = scope
  return withQuery(`${releaseRoute(scope)}/${resource}`, { baseline, snapshot, ...params })
}

export function apiUrl(path: string): string {
  return `/api/v1${path}`
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(apiUrl(path), init)
  if (response.ok) return response
  // A proxy in front of the server answers with a page of its own.
  const problem: Problem | null = await response.json().catch(() => null)
  throw new ApiError(response.status, problem?.detail ?? `The server answered with status ${response.status}.`)
}

export async function read<T>(path: string, signal: AbortSignal): Promise<T> {
  return (await request(path, { signal })).json()
}

export async function write<T>(method: 'POST' | 'DELETE', path: string, body?: Blob | object): Promise<T> {
  const isFile = body instanceof Blob
  const headers = {
    Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY) ?? ''}`,
    'Content-Type': isFile ? 'application/octet-stream' : 'application/json',
  }
  return (await request(path, { method, headers, body: isFile ? body : JSON.stringify(body) })).json()
}
