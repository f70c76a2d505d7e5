// As much of GitHub's and GitLab's APIs as a comment takes, written from their documents.
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import { Hono, type Context } from 'hono'

interface Note {
  id: number
  author: 'ci' | 'someone'
  body: string
}

interface ForgeState {
  notes: Note[]
  /** The next write starts a rate limit that lasts this long. */
  limitForMs: number
  limitedUntil: number
  refusedForRate: number
}

function pageOf(context: Context, notes: Note[], usualSize: number): Note[] {
  const size = Math.min(100, Number(context.req.query('per_page') ?? usualSize))
  const page = Number(context.req.query('page') ?? 1)
  const next = new URL(context.req.url)
  next.searchParams.set('page', String(page + 1))
  if (page * size < notes.length) context.header('link', `<${next}>; rel="next"`)
  return notes.slice((page - 1) * size, page * size)
}

/** The seconds until the rate limit lifts, or 0. */
function limited(state: ForgeState): number {
  if (state.limitForMs) Object.assign(state, { limitedUntil: Date.now() + state.limitForMs, limitForMs: 0 })
  const seconds = Math.max(0, Math.ceil((state.limitedUntil - Date.now()) / 1_000))
  if (seconds) state.refusedForRate++
  return seconds
}

/** Like a maintainer's token, it may edit anyone's note. */
function write(state: ForgeState, id: string | undefined, body: string): Note {
  const note = state.notes.find((each) => each.id === Number(id))
  if (note) return Object.assign(note, { body })
  state.notes.push({ id: state.notes.length + 1, author: 'ci', body })
  return state.notes.at(-1)!
}

/** GitHub Enterprise Server, whose REST and GraphQL APIs have different prefixes. */
function github(state: ForgeState): Hono {
  const json = ({ id, author, body }: Note) => ({
    id,
    body,
    user: { login: author === 'ci' ? 'github-actions[bot]' : author },
  })
  const change = async (context: Context) => {
    if (context.req.header('authorization') !== 'token writer')
      return context.json({ message: 'Resource not accessible by integration' }, 403)
    const wait = limited(state)
    const reset = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(state.limitedUntil / 1_000)) }
    if (wait > 60) return context.json({ message: 'API rate limit exceeded for installation' }, 403, reset)
    if (wait)
      return context.json({ message: 'You have exceeded a secondary rate limit' }, 403, { 'retry-after': `${wait}` })
    const { body } = await context.req.json()
    if (body.length > 65_536) return context.json({ message: 'Validation Failed' }, 422)
    return context.json(json(write(state, context.req.param('id'), body)), context.req.method === 'POST' ? 201 : 200)
  }
  const issues = '/api/v3/repos/team/rocm/issues'
  return new Hono()
    .post('/api/graphql', (context) => context.json({ data: { viewer: { login: 'github-actions[bot]' } } }))
    .get(`${issues}/7/comments`, (context) => context.json(pageOf(context, state.notes, 30).map(json)))
    .post(`${issues}/7/comments`, change)
    .patch(`${issues}/comments/:id`, change)
}

/** GitLab under a relative URL. */
function gitlab(state: ForgeState): Hono {
  const json = ({ id, author, body }: Note) => ({ id, body, author: { id: author === 'ci' ? 1 : 2 }, system: false })
  const change = async (context: Context) => {
    if (context.req.header('private-token') !== 'writer') return context.json({ error: 'insufficient_scope' }, 403)
    const wait = limited(state)
    if (wait) return context.text('Retry later', 429, { 'retry-after': `${wait}` })
    const { body } = await context.req.json()
    if (body.length > 1_000_000) return context.json({ message: 'Note is too long' }, 400)
    return context.json(json(write(state, context.req.param('id'), body)), context.req.method === 'POST' ? 201 : 200)
  }
  const notes = '/gitlab/api/v4/projects/42/merge_requests/7/notes'
  const sorted = (context: Context) => (context.req.query('sort') === 'asc' ? state.notes : state.notes.toReversed())
  return new Hono()
    .get('/gitlab/api/v4/user', (context) => context.json({ id: 1, username: 'project_42_bot' }))
    .get(notes, (context) => context.json(pageOf(context, sorted(context), 20).map(json)))
    .post(notes, change)
    .put(`${notes}/:id`, change)
}

/** `env` gives a job's variables for request 7, with the token `writer` unless another is named. */
export async function startStandIn(kind: 'github' | 'gitlab', eventPath: string) {
  const state: ForgeState = { notes: [], limitForMs: 0, limitedUntil: 0, refusedForRate: 0 }
  const server = serve({
    fetch: { github, gitlab }[kind](state).fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  })
  await once(server, 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const env = (token = 'writer'): Record<string, string> =>
    kind === 'github'
      ? {
          GITHUB_ACTIONS: 'true',
          GITHUB_API_URL: `${url}/api/v3`,
          GITHUB_REPOSITORY: 'team/rocm',
          GITHUB_EVENT_PATH: eventPath,
          GITHUB_TOKEN: token,
        }
      : {
          GITLAB_CI: 'true',
          CI_API_V4_URL: `${url}/gitlab/api/v4`,
          CI_PROJECT_ID: '43',
          CI_MERGE_REQUEST_PROJECT_ID: '42',
          CI_MERGE_REQUEST_IID: '7',
          GITLAB_TOKEN: token,
        }
  return { state, env, stop: () => void server.close() }
}
