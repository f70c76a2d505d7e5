import { createReadStream } from 'node:fs'
import { mkdtemp, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { Readable } from 'node:stream'
import { z } from 'zod'
import { scanForServer, type Parcel } from '@/ingest/scan-for-server'
import { writeCandidate } from '@/ingest/transfer/write'
import { sum } from '@/lib/collections'
import type { ReleaseQuery } from '@/lib/db/selection'
import { InputError } from '@/lib/errors'
import { progress } from '@/lib/output/terminal'
import type { Inputs } from '@/lib/release/inputs'
import { CandidateReadiness } from '@/lib/resources/candidates'
import { KeptCompat } from '@/lib/resources/compat'
import { Session } from '@/lib/resources/session'
import { requireDistro, requireScope } from '@/lib/rights'
import type { Proposal } from '@/lib/use-cases/proposal'
import { callServer, refusalOf, secretOf, siteOf, type Call } from './server-call'

/** The server gives a candidate an hour, after its wait in the queue. */
const PATIENCE_MS = 2 * 3_600_000

const SignedIn = z.object({ token: Session.shape.token.unwrap() })
const Submitted = z.object(CandidateReadiness.shape).omit({ demangled: true, markdown: true }).loose()
type Submitted = Omit<CandidateReadiness, 'demangled' | 'markdown'>

async function ask<T>(site: string, secret: string, path: string, schema: z.ZodType<T>, call: Call): Promise<T> {
  const answer = await callServer(site, secret, path, { ...call, ...(call.body && { headersTimeout: PATIENCE_MS }) })
  const json: unknown = await answer.body.json().catch(() => null)
  if (answer.statusCode >= 300) throw new InputError(refusalOf(site, answer, json))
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
    brief: 'true',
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
