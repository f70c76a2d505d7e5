// The pull half of the OCI distribution specification, with Docker's token authentication.
import { z } from 'zod'
import { checkLimit } from '@/ingest/limits'
import { InputError } from '@/lib/errors'
import { digestOf, type Descriptor } from '../../formats/image/manifest'
import type { FetchContext } from '../source'
import { download } from '../transport/download'
import { HttpError, send, withRetries, type HttpRequest } from '../transport/http'

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ')
const MOST_PAGES = 1000

const Token = z.object({ token: z.string().optional(), access_token: z.string().optional() })
const Tags = z.object({ tags: z.array(z.string()).nullable() })

interface Answer {
  bytes: Buffer
  link: string
}

function jsonOf<T>(schema: z.ZodType<T>, bytes: Buffer, label: string): T {
  try {
    return schema.parse(JSON.parse(bytes.toString()))
  } catch {
    throw new InputError(`${label}: the answer is not that of a registry`)
  }
}

function small(request: HttpRequest): Promise<Answer> {
  return withRetries(request.signal, () =>
    send(request, async ({ body, headers }) => {
      const chunks: Buffer[] = []
      let size = 0
      for await (const chunk of body as AsyncIterable<Buffer>) {
        checkLimit('manifestBytes', (size += chunk.length))
        chunks.push(chunk)
      }
      return { bytes: Buffer.concat(chunks), link: String(headers.link ?? '') }
    }),
  )
}

export class Registry {
  private token: string | undefined
  private readonly documents = new Map<string, Buffer>()

  constructor(
    private readonly settings: { url: string; repository: string; timeout: number },
    private readonly context: Pick<FetchContext, 'signal' | 'progress'>,
  ) {}

  async tags(): Promise<string[]> {
    const tags: string[] = []
    const label = 'the list of tags'
    for (let query: string | undefined = '', pages = 0; query !== undefined; pages++) {
      if (pages === MOST_PAGES) throw new InputError(`${label} has more than ${MOST_PAGES} pages`)
      const { bytes, link }: Answer = await this.authorised(`tags/list${query}`, label, small)
      tags.push(...(jsonOf(Tags, bytes, label).tags ?? []))
      query = /<[^>?]*(\?[^>]*)>;\s*rel="?next/.exec(link)?.[1]
    }
    return tags
  }

  /** What a tag stands for now. */
  async resolve(tag: string): Promise<Descriptor> {
    const { bytes } = await this.authorised(`manifests/${tag}`, `the tag ${tag}`, small)
    const digest = digestOf(bytes)
    this.documents.set(digest, bytes)
    return { digest, mediaType: '' }
  }

  readonly document = async ({ digest }: Descriptor, kind: 'manifests' | 'blobs'): Promise<Buffer> =>
    this.documents.get(digest) ?? (await this.authorised(`${kind}/${digest}`, digest, small)).bytes

  /** Writes a verified blob to `path`. */
  async download({ digest, size }: Descriptor, path: string): Promise<void> {
    const more = { expected: { key: digest, size }, progress: this.context.progress }
    await this.authorised(`blobs/${digest}`, `the layer ${digest}`, (request) =>
      download({ ...request, ...more }, path),
    )
  }

  /** A token lasts minutes, so any request may be the one that needs a new one. */
  private async authorised<T>(path: string, label: string, ask: (request: HttpRequest) => Promise<T>): Promise<T> {
    const { url, repository, timeout } = this.settings
    const attempt = (): Promise<T> =>
      ask({
        url: new URL(`/v2/${repository}/${path}`, url),
        label,
        timeout,
        signal: this.context.signal,
        headers: { accept: `${MANIFEST_TYPES}, */*`, ...(this.token && { authorization: `Bearer ${this.token}` }) },
      })
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof HttpError && error.status === 401 && /^bearer /i.test(error.challenge))) throw error
      this.token = await this.newToken(error.challenge)
      return attempt()
    }
  }

  private async newToken(challenge: string): Promise<string> {
    const { repository, timeout } = this.settings
    const label = "the registry's token service"
    const field = (name: string): string | undefined => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1]
    const realm = field('realm') ?? ''
    const { protocol, username, password } = new URL(this.settings.url)
    if (!URL.canParse(realm)) throw new InputError('the registry asks for a token, and names no service for it')
    const url = Object.assign(new URL(realm), { username, password })
    if (![protocol, 'https:'].includes(url.protocol)) throw new InputError(`${label} does not use HTTPS`)
    const service = field('service')
    if (service) url.searchParams.set('service', service)
    url.searchParams.set('scope', `repository:${repository}:pull`)
    const answer = jsonOf(Token, (await small({ url, label, timeout, signal: this.context.signal })).bytes, label)
    const token = answer.token ?? answer.access_token
    if (!token || !/^[!-~]+$/.test(token)) throw new InputError(`${label} gave no token`)
    return token
  }
}
