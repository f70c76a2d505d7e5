import { createFinalURL, defaultPathSerializer } from 'openapi-fetch'
import type { paths } from './generated/paths'
import { queryString, type Params, type ReleaseName, type Scope } from './paths'

export const API_ROOT = '/api/v1'
export const RELEASE = '/distros/{distro}/releases/{release}'

type Method = 'get' | 'post' | 'delete'
export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, object> ? P : never
}[keyof paths]

type ParametersOf<P extends keyof paths, M extends Method> = paths[P][M] extends { parameters: infer All } ? All : never

/** A page's address holds a number as text, and an empty value stands for an absent one. */
type FromPage<Query> = {
  [Name in keyof Query]: Query[Name] | (number extends Query[Name] ? string : '') | null
}

/** The parameters that the API's document gives an operation. */
export type ParamsOf<P extends keyof paths, M extends Method = 'get'> = {
  [Place in keyof ParametersOf<P, M>]: Place extends 'query'
    ? FromPage<ParametersOf<P, M>[Place]>
    : ParametersOf<P, M>[Place]
}

export type QueryOf<P extends keyof paths> = NonNullable<ParamsOf<P>['query' & keyof ParamsOf<P>]>

type Content<Part> = Part extends { content: infer Types } ? Types[keyof Types] : never

export type BodyOf<P extends keyof paths, M extends Method> = paths[P][M] extends { requestBody: infer Body }
  ? Content<Body>
  : never

export type AnswerOf<P extends keyof paths, M extends Method = 'get'> = paths[P][M] extends { responses: infer All }
  ? Content<All[Exclude<keyof All, 'default'>]>
  : never

/** An argument that may be left out if nothing in it is required. */
export type Argument<T> = Record<never, never> extends T ? [given?: T] : [given: T]

/** Something to read or to link to, which answers with a `T`. */
export interface Route<T = unknown> {
  path: PathOf<'get'>
  params: { path?: Record<string, unknown>; query?: Params }
  /** Never set. It carries the type. */
  answer?: T
}

export function route<P extends PathOf<'get'>>(
  path: P,
  ...[params]: Argument<NoInfer<ParamsOf<P>>>
): Route<AnswerOf<P>> {
  return { path, params: params ?? {} }
}

type Below<P> = P extends `${typeof RELEASE}/${infer Rest}`
  ? Rest extends `${string}{${string}`
    ? never
    : Rest
  : never
type Resource = Below<PathOf<'get'>>
type InRelease<R extends Resource> = `${typeof RELEASE}/${R}`

export function releaseRoute<R extends Resource>(
  release: ReleaseName,
  resource: R,
  query?: NoInfer<QueryOf<InRelease<R>>>,
): Route<AnswerOf<InRelease<R>>> {
  return { path: `${RELEASE}/${resource}`, params: { path: { ...release }, query: query as Params } }
}

type Judged = { [R in Resource]: 'snapshot' extends keyof QueryOf<InRelease<R>> ? R : never }[Resource]

/** A resource that depends on the judged snapshot and its baseline. */
export function judgedRoute<R extends Judged>(
  scope: Scope,
  resource: R,
  query?: NoInfer<QueryOf<InRelease<R>>>,
): Route<AnswerOf<InRelease<R>>> {
  const { baseline, snapshot, entry, architecture } = scope
  return withParams(releaseRoute(scope, resource, query), { baseline, snapshot, entry, architecture })
}

function withParams<T>({ path, params }: Route<T>, query: Params): Route<T> {
  return { path, params: { ...params, query: { ...query, ...params.query } } }
}

export function paged<T extends { nextCursor: string | null }>(
  list: Route<T>,
  limit: number,
  cursor?: string | null,
): Route<T> {
  return withParams(list, { limit, cursor })
}

export function apiUrl({ path, params }: Route): string {
  const serializers = { pathSerializer: defaultPathSerializer, querySerializer: queryString }
  return createFinalURL(path, { baseUrl: API_ROOT, params, ...serializers })
}
