import { createReadStream } from 'node:fs'
import { mkdtemp, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { Readable } from 'node:stream'
import { EnvHttpProxyAgent, request } from 'undici'
import { z } from 'zod'
import { scanForServer, type Parcel } from '@/ingest/scan-for-server'
import { writeCandidate } from '@/ingest/transfer/write'
import { once, sum } from '@/lib/collections'
import type { ReleaseQuery } from '@/lib/db/selection'
import { InputError, messageOf } from '@/lib/errors'
import { progress } from '@/lib/output/terminal'
import type { Inputs } from '@/lib/release/inputs'
import { CandidateReadiness } from '@/lib/resources/candidates'
import { Problem } from '@/lib/resources/common'
import { KeptCompat } from '@/lib/resources/compat'
import { Session } from '@/lib/resources/session'
import { requireDistro, requireScope } from '@/lib/rights'
import type { Proposal } from '@/lib/use-cases/proposal'

/** The server gives a candidate an hour, after its wait in the queue. */
const PATIENCE_MS = 2 * 3_600_000
const agent = once(() => new EnvHttpProxyAgent({ proxyTunnel: false }))

const SignedIn = z.object({ token: Session.shape.token.unwrap() })
const Submitted = z.object(CandidateReadiness.shape).omit({ demangled: true, markdown: true }).loose()
type Submitted = Omit<CandidateReadiness, 'demangled' | 'markdown'>

function siteOf(server: string): string {
  const url = URL.canParse(server) ? new URL(server) : null
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError('--server takes an http or https URL without a user, such as https://rocm-health.example.org')
  return url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, '')
}

function secretOf(given: string = ''): string {
  if (!given.trim())
    throw new InputError(
      '--server needs a token in ROCM_HEALTH_TOKEN: `rocm-health token create NAME --scope candidates`',
    )
  if (!/^[!-~]+$/.test(given.trim())) throw new InputError('ROCM_HEALTH_TOKEN holds more than a token')
  return given.trim()
}

interface Call {
  method: 'GET' | 'POST'
  body?: Readable
  headers?: Record<string, string>
}

/** No redirect is followed, since it would take the token elsewhere. */
async function ask<T>(site: string, secret: string, path: string, schema: z.ZodType<T>, call: Call): Promise<T> {
  const headers = { ...call.headers, authorization: `Bearer ${secret}`, 'user-agent': 'rocm-health' }
  const options = { ...call, headers, dispatcher: agent(), ...(call.body && { headersTimeout: PATIENCE_MS }) }
  const answer = await request(`${site}/api/v1${path}`, options).catch((error: unknown) => {
    throw new InputError(`Could not reach ${site}: ${messageOf(error) || (error as NodeJS.ErrnoException).code}`)
  })
  const json: unknown = await answer.body.json().catch(() => null)
  if (answer.statusCode >= 300) {
    const moved = answer.headers.location && `It points to ${answer.headers.location}: give that site as --server.`
    const cause = Problem.safeParse(json).data?.detail ?? moved ?? 'Is it a rocm-health server?'
    throw new InputError(`${site} answered ${answer.statusCode}. ${cause}`)
  }
  const { data } = schema.safeParse(json)
  if (!data) throw new InputError(`${site} gave an answer that this version cannot read. Do the two versions agree?`)
  return data
}

async function* joined(paths: string[]): AsyncGenerator<Buffer> {
  for (const path of paths) yield* createReadStream(path)
}

/** Sends a scan, and any files that go as they are, as one body. */
async function send<T>(
  { site, secret }: Server,
  path: string,
  parameters: URLSearchParams,
  schema: z.ZodType<T>,
  scanned: Parcel | null,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'rocm-health-candidate-'))
  try {
    const scan = join(folder, 'facts.rhx')
    if (scanned) await writeCandidate(scan, scanned.facts)
    const sent = scanned ? [scan, ...scanned.patches] : []
    const files = await Promise.all(sent.map(async (path) => ({ path, size: (await stat(path)).size })))
    for (const { path, size } of files) {
      parameters.append('name', basename(path))
      parameters.append('size', String(size))
    }
    progress(`Waiting for the answer of ${site}`)
    return await ask(site, secret, `${path}?${parameters}`, schema, {
      method: 'POST',
      body: Readable.from(joined(sent)),
      headers: { 'content-type': 'application/octet-stream', 'content-length': String(sum(files, ({ size }) => size)) },
    })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

type Server = Record<'site' | 'secret', string>

/** A scan can take minutes, so a wrong address or token, or a `route` that leads nowhere, is told first. */
async function signIn(address: string, route: string, answer: z.ZodType, distro?: string): Promise<Server> {
  const site = siteOf(address)
  const secret = secretOf(process.env.ROCM_HEALTH_TOKEN)
  await ask(site, secret, route, answer, { method: 'GET' })
  const { token } = await ask(site, secret, '/session', SignedIn, { method: 'POST' })
  requireScope(token, 'candidates')
  if (distro !== undefined) requireDistro(token, distro)
  return { site, secret }
}

/** Scans here, and has the server judge the facts and keep the result. */
export async function checkOnServer(
  address: string,
  query: ReleaseQuery & Proposal,
  paths: string[],
): Promise<Submitted> {
  const { distro, release, baseline, snapshot, architecture, from, source = [], without = [] } = query
  const route = `/distros/${encodeURIComponent(distro)}/releases/${encodeURIComponent(release)}`
  const server = await signIn(address, route, z.object({ name: z.string() }), distro)
  const scanned = paths.length > 0 ? await scanForServer(paths, progress) : null
  const parameters = new URLSearchParams({
    mangled: 'true',
    ...(baseline && { baseline }),
    ...(snapshot && { snapshot: String(snapshot) }),
    ...(architecture && { architecture }),
    ...(from !== undefined && { from }),
  })
  for (const name of source) parameters.append('source', name)
  for (const name of without) parameters.append('without', name)
  const { demangled, markdown, ...result } = await send(server, `${route}/candidates`, parameters, Submitted, scanned)
  // Behind a proxy, the server may not know the address by which it is reached.
  return { ...result, url: `${server.site}/candidate?${new URLSearchParams({ distro, release, id: result.id })}` }
}

/** The same for the table of where the inputs run. Their headers play no part in that, and stay here. */
export async function compatOnServer(
  address: string,
  distro: string | undefined,
  scan: () => Promise<Inputs>,
): Promise<Omit<KeptCompat, 'markdown'>> {
  const route = distro === undefined ? '/distros' : `/distros/${encodeURIComponent(distro)}/releases`
  const server = await signIn(address, route, z.object({ items: z.array(z.unknown()) }), distro)
  const inputs = await scan()
  const facts = { ...inputs, builds: inputs.builds.map(({ headerTexts, ...build }) => build) }
  const parameters = new URLSearchParams(distro === undefined ? {} : { distro })
  const { markdown, ...result } = await send(server, '/compat', parameters, KeptCompat, { facts, patches: [] })
  return { ...result, url: `${server.site}/compat?id=${result.id}` }
}
