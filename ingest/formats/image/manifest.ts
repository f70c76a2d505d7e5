// image-index.md, manifest.md and config.md of the OCI image specification. Docker's own forms have the same fields.
import { createHash } from 'node:crypto'
import { z } from 'zod'
import { distinct } from '@/lib/collections'
import { InputError, messageOf } from '@/lib/errors'
import { listed } from '@/lib/words'
import { located } from '../../located'
import { checkDigest } from './layer'

const Digest = z.string().regex(/^(sha256:[\da-f]{64}|sha512:[\da-f]{128})$/, 'no SHA-256 or SHA-512 digest')
const words = z.array(z.string()).nullish()

const Descriptor = z.object({
  digest: Digest,
  size: z.number().optional(),
  mediaType: z.string().default(''),
  platform: z.object({ os: z.string(), architecture: z.string() }).nullish(),
  annotations: z.record(z.string(), z.string()).nullish(),
})
export type Descriptor = z.infer<typeof Descriptor>

const Index = z.object({ manifests: z.array(Descriptor).nullable() })
const Document = z.object({
  schemaVersion: z.literal(2, 'only version 2 is read').optional(),
  manifests: z.array(Descriptor).optional(),
  config: Descriptor.optional(),
  layers: z.array(Descriptor).nullish(),
})

const Config = z.object({
  os: z.string().default('linux'),
  architecture: z.string().default(''),
  config: z
    .object({ Env: words, Entrypoint: words, Cmd: words, User: z.string().nullish(), WorkingDir: z.string().nullish() })
    .nullish(),
  rootfs: z.object({ diff_ids: z.array(Digest).nullish() }).optional(),
})
type Config = z.infer<typeof Config>

const SavedImages = z.array(z.object({ Config: z.string(), RepoTags: words, Layers: words }))

export interface Image {
  /** What it was saved or pushed as, where that is known. */
  reference: string | null
  config: Config
  /** Lowest first. `file` is where an archive or a folder has it, and `diffId` the digest of what it unpacks to. */
  layers: { file: string; blob: Descriptor | null; diffId: string | undefined }[]
}

/** The platforms that were not chosen. */
export type Choice = Image & { others: string[] }

/** Gives a manifest or a configuration, or null if it is not there. */
type Fetch = (descriptor: Descriptor, kind: 'manifests' | 'blobs') => Promise<Buffer | null>

function parsed<T>(schema: z.ZodType<T>, bytes: Buffer): T {
  try {
    return schema.parse(JSON.parse(bytes.toString()))
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : []
    throw new InputError(`malformed (${issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error)})`)
  }
}

export function digestOf(bytes: Buffer, algorithm = 'sha256'): string {
  return `${algorithm}:${createHash(algorithm).update(bytes).digest('hex')}`
}

function fetched<T>(schema: z.ZodType<T>, { digest }: Descriptor, what: string, bytes: Buffer | null): Promise<T> {
  return located(`${what} ${digest}`, async () => {
    if (!bytes) throw new InputError('it is missing')
    checkDigest(digestOf(bytes, digest.split(':')[0]), digest)
    return parsed(schema, bytes)
  })
}

const DEEPEST_INDEX = 8
const USUAL_PLATFORM = 'linux/amd64'

function platformOf({ os, architecture }: Pick<Config, 'os' | 'architecture'>): string {
  return `${os}/${architecture}`
}

/** BuildKit lists its attestations as the platform `unknown/unknown`. */
function isAttestation({ platform, annotations }: Descriptor): boolean {
  return platform?.os === 'unknown' || annotations?.['vnd.docker.reference.type'] === 'attestation-manifest'
}

/** `docker save` lists every platform of an index, and holds only those that were pulled. */
async function imagesBelow(
  descriptors: Descriptor[],
  fetch: Fetch,
  name: string | null,
  depth: number,
): Promise<Choice[]> {
  if (depth > DEEPEST_INDEX) throw new InputError(`its indexes are nested more than ${DEEPEST_INDEX} deep`)
  const images: Choice[] = []
  const isUsual = ({ platform }: Descriptor): boolean => !platform || platformOf(platform) === USUAL_PLATFORM
  const listedImages = descriptors.filter((each) => !isAttestation(each))
  const others = listedImages.filter((each) => !isUsual(each))
  for (const descriptor of [...listedImages.filter(isUsual), ...others]) {
    const { annotations, platform } = descriptor
    if (descriptor === others[0] && images.length > 0) {
      const unread = others.flatMap((each) => (each.platform ? platformOf(each.platform) : []))
      return images.map((image) => ({ ...image, others: [...image.others, ...unread] }))
    }
    const bytes = await fetch(descriptor, 'manifests')
    if (!bytes && platform && listedImages.length > 1) continue
    const { manifests, config, layers } = await fetched(Document, descriptor, 'the manifest', bytes)
    const reference =
      name ?? annotations?.['io.containerd.image.name'] ?? annotations?.['org.opencontainers.image.ref.name'] ?? null
    if (manifests) images.push(...(await imagesBelow(manifests, fetch, reference, depth + 1)))
    // A signature or another artifact has a configuration of another type, or layers that are no archives.
    if (!config || !/^$|image\.(config\.)?v1/.test(config.mediaType)) continue
    if (layers?.length && layers.every(({ mediaType }) => /json$/.test(mediaType))) continue
    const read = await fetched(Config, config, 'the configuration', await fetch(config, 'blobs'))
    images.push({
      reference,
      config: read,
      layers: (layers ?? []).map((blob, at) => ({ file: blobFile(blob), blob, diffId: read.rootfs?.diff_ids?.[at] })),
      others: [],
    })
  }
  return images
}

function blobFile({ digest }: Descriptor): string {
  return `blobs/${digest.replace(':', '/')}`
}

/** The image for x86-64, or else for the first platform of Linux. Several tags of one image are one image. */
function chosen(images: Choice[]): Choice {
  const linux = images.filter(({ config }) => config.os === 'linux')
  const first = linux.find(({ config }) => platformOf(config) === USUAL_PLATFORM) ?? linux[0]
  if (!first) throw new InputError(`it holds no image${images.length > 0 ? ' for Linux' : ''}`)
  const platform = platformOf(first.config)
  const same = linux.filter(({ config }) => platformOf(config) === platform)
  if (distinct(same.map(({ config }) => JSON.stringify(config))).length > 1) {
    const names = listed(same.map(({ reference }) => reference ?? 'one without a name'))
    throw new InputError(`it holds several images: ${names}. Save one of them by itself`)
  }
  const count = first.config.rootfs?.diff_ids?.length ?? first.layers.length
  if (count !== first.layers.length)
    throw new InputError(`its manifest and its configuration list ${first.layers.length} and ${count} layers`)
  const others = images.flatMap((image) => [platformOf(image.config), ...image.others])
  return { ...first, others: distinct(others).filter((each) => each !== platform) }
}

export async function imageAt(descriptor: Descriptor, fetch: Fetch, reference: string): Promise<Choice> {
  return chosen(await imagesBelow([descriptor], fetch, reference, 0))
}

/** The image of an OCI layout, or of the layout that `docker save` wrote before version 25. */
export async function imageIn(read: (file: string) => Promise<Buffer | null>): Promise<Choice> {
  const index = await read('index.json')
  const manifests = (index && (await located('index.json', async () => parsed(Index, index))).manifests) ?? []
  const manifest = manifests.length > 0 ? null : await read('manifest.json')
  if (index && !manifest)
    return chosen(await imagesBelow(manifests, (descriptor) => read(blobFile(descriptor)), null, 0))
  if (!manifest) throw new InputError('cut short or no image: it has neither index.json nor manifest.json')
  const images: Choice[] = []
  for (const saved of await located('manifest.json', async () => parsed(SavedImages, manifest))) {
    const bytes = await read(saved.Config)
    const hex = /[\da-f]{64}/.exec(saved.Config)?.[0]
    const digest = hex ? `sha256:${hex}` : bytes ? digestOf(bytes) : saved.Config
    const config = await fetched(Config, { digest, mediaType: '' }, 'the configuration', bytes)
    const layers = (saved.Layers ?? []).map((file, at) => ({ file, blob: null, diffId: config.rootfs?.diff_ids?.[at] }))
    images.push({ reference: saved.RepoTags?.[0] ?? null, config, layers, others: [] })
  }
  return chosen(images)
}
