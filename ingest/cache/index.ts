import { mkdir, realpath, utimes } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import pLimit from 'p-limit'
import { once } from '@/lib/collections'
import { InputError, messageOf } from '@/lib/errors'
import type { Api, Build } from '@/lib/facts'
import { contentHash, factSet } from '@/lib/facts/fact-set'
import type { ScanOptions } from '../scan'
import { typeReader } from '../types'
import { readEntry, writeEntry } from './entry'
import { evict } from './evict'
import { parserIdentity, scannerIdentity } from './readers'

/** A report is read in no time, and a patch's facts rest on its base. DWARF that failed may do better next time. */
function isWorthKeeping({ evidence, debug }: Build): boolean {
  return evidence === 'measured' && debug.every(({ failure }) => failure === null)
}

/** The format keeps types only as part of a build, so they get one that holds little else. */
function carrierOf(build: Build): Build {
  const { headerTexts, ...rest } = build
  return { ...rest, binaries: [], sideCode: [], debug: [], installation: null, headers: factSet([]) }
}

/** A folder of what earlier runs read, by content. Whatever goes wrong with it costs time, and changes no result. */
export class ScanCache {
  private readonly scanner = scannerIdentity()
  private readonly parser = once(parserIdentity)
  private readonly inUse = new Set<string>()
  private readonly writes = new Map<string, Promise<void>>()
  private readonly inTurn = pLimit(2)
  private failure: unknown

  private constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
  ) {}

  static async open(folder: string, inputs: string[], warn: (message: string) => void): Promise<ScanCache> {
    await mkdir(folder, { recursive: true }).catch((error: unknown) => {
      throw new InputError(`Cannot use "${folder}" as a cache: ${messageOf(error)}`)
    })
    const real = await realpath(folder)
    for (const input of inputs) {
      const root = await realpath(input).catch(() => null)
      if (root !== null && relative(root, real).split(sep)[0] !== '..')
        throw new InputError(`The cache ${folder} lies in ${input}, so it would be read as packages. Put it elsewhere.`)
    }
    return new ScanCache(folder, warn)
  }

  /** The format counts, since a file's name can choose another one for the same bytes. */
  readonly lookups: Pick<ScanOptions, 'knownBuild' | 'keepBuild'> = {
    knownBuild: async (id, format) => {
      const build = await this.load(this.pathOf('scan', this.scanner, format, id))
      return build?.id === id ? build : null
    },
    keepBuild: (build, format) => {
      if (isWorthKeeping(build)) this.keep(this.pathOf('scan', this.scanner, format, build.id), build)
    },
  }

  /** A reader of the types of `inputs` that parses only the sets of headers that no earlier run did. */
  typeReader(inputs: Build[], progress: (message: string) => void): ReturnType<typeof typeReader> {
    // An older saved scan has no text to parse, and must not be told more than it would learn without the cache.
    if (inputs.some(({ headers, headerTexts }) => headers.count > 0 && !headerTexts)) return typeReader({ progress })
    const missed = new Set<string>()
    const pathOf = (key: string): string => this.pathOf('types', this.parser(), key)
    const apiFor = async (key: string): Promise<Api | null> => {
      const api = (await this.load(pathOf(key)))?.api
      if (api?.key === key) return api
      missed.add(key)
      return null
    }
    const read = typeReader({ progress, memory: { apiFor, textsOf: async () => null } })
    return async (stack) => {
      const typed = await read(stack)
      // A reading that lacked a program or ran out of time has another key than the one that was asked for.
      for (const build of typed)
        if (build.api && missed.has(build.api.key)) this.keep(pathOf(build.api.key), carrierOf(build))
      return typed
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.writes.values())
    await evict(this.folder, this.inUse).catch(this.noteFailure)
    if (this.failure) this.warn(`The cache was not brought up to date: ${messageOf(this.failure)}`)
  }

  private readonly noteFailure = (error: unknown): void => {
    this.failure ??= error
  }

  private pathOf(kind: 'scan' | 'types', ...key: string[]): string {
    return join(this.folder, `${kind}-${contentHash(JSON.stringify(key))}.rhx`)
  }

  private async load(path: string): Promise<Build | null> {
    const build = await readEntry(path).catch(() => null)
    if (!build) return null
    this.inUse.add(path)
    // A cache that cannot be written can still be read.
    await utimes(path, new Date(), new Date()).catch(() => undefined)
    return build
  }

  private keep(path: string, build: Build): void {
    this.inUse.add(path)
    if (!this.writes.has(path))
      this.writes.set(path, this.inTurn(() => writeEntry(path, build)).catch(this.noteFailure))
  }
}
