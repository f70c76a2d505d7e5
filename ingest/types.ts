import pLimit from 'p-limit'
import { oncePer } from '@/lib/collections'
import type { Api, Build, HeaderTexts } from '@/lib/facts'
import type { Declaration } from '@/lib/facts/declarations'
import { contentHash, factSet, type FactSet } from '@/lib/facts/fact-set'
import type { AttributedBuild } from '@/lib/release/attribution'
import { membersFitting } from '@/lib/release/headers/header-packages'
import type { WithTypes } from '@/lib/release/headers/typed-stack'
import type { Stack } from '@/lib/release/stack'
import { headerContext, headerEntriesOf, type HeaderEntry } from './headers/context'
import { mentionedNames } from './headers/mentions'
import type { HeaderFile } from './headers/sources'

/** What the database remembers, where there is one. */
interface TypeMemory {
  /** The result of an earlier reading with this key. */
  apiFor(key: string): Promise<Api | null>
  textsOf(build: Build): Promise<HeaderTexts | null>
}

export interface TypeOptions {
  memory?: TypeMemory
  /** Also read headers whose library is not among the builds. */
  everyPackage?: boolean
  progress?(message: string): void
}

const inTurn = pLimit(2)

/** Gives builds the types that their headers declare in one release. It reads each set of headers once. */
export function typeReader(options: TypeOptions = {}): WithTypes {
  const { memory } = options
  const readings = new Map<string, Promise<Api | null>>()
  const textsOf = oncePer(async (build: Build) => build.headerTexts ?? (await memory?.textsOf(build)) ?? null)

  async function filesOf(entries: HeaderEntry[]): Promise<(HeaderFile | null)[]> {
    const files: (HeaderFile | null)[] = []
    for (const { build, ...entry } of entries) {
      if ('target' in entry) files.push(entry)
      else {
        const text = (await textsOf(build))?.get(entry.hash)
        files.push(text === undefined ? null : { path: entry.path, text })
      }
    }
    return files
  }

  /** Null where the build came from a transfer file, which holds no text, and had better keep what it has. */
  async function read(build: Build, reached: HeaderEntry[], key: string): Promise<Api | null> {
    const remembered = await memory?.apiFor(key)
    if (remembered) return remembered
    const own = await filesOf(headerEntriesOf(build))
    const others = await filesOf(reached)
    if (own.includes(null) || (others.includes(null) && build.api)) return null
    options.progress?.(`Parsing the headers of ${build.name}`)
    const { readDeclarations } = await import('./headers/read')
    const files = own.filter((file) => file !== null)
    const { declarations, failures, included, cacheable } = await readDeclarations(
      files,
      others.filter((file) => file !== null),
      build.architecture,
    )
    const facts = {
      types: declaredSet(declarations.filter(isOwnType)),
      declarations: declaredSet(declarations.filter((each) => !isOwnType(each))),
      mentions: factSet(mentionedNames(files, declarations).map((name) => ({ name }))),
      failures,
      included,
    }
    // A reading that lacked a program, time or a header goes by its result, so that the next one tries again.
    return { key: cacheable && !others.includes(null) ? key : contentHash(JSON.stringify([key, facts])), ...facts }
  }

  async function apiIn(stack: Stack, build: AttributedBuild): Promise<Api | null> {
    const { reached, key } = headerContext(stack, build)
    if (build.api?.key === key) return null
    const reading = readings.get(key) ?? inTurn(() => read(build, reached, key))
    readings.set(key, reading)
    const api = await reading
    if (!api) readings.delete(key)
    return api
  }

  return async (stack) => {
    // Header-only libraries take long to parse, and have no export that could reach their types.
    const wanted = stack.builds.filter(
      (build) => build.headers.count > 0 && (options.everyPackage || membersFitting(stack, build).length > 0),
    )
    // The package with the most headers starts first, so that the others are parsed beside it and not before it.
    wanted.sort((a, b) => b.headers.count - a.headers.count)
    const apis = new Map(await Promise.all(wanted.map(async (build) => [build.id, await apiIn(stack, build)] as const)))
    return stack.facts.builds.map((build) => {
      const api = apis.get(build.id)
      return api ? { ...build, api } : build
    })
  }
}

function isOwnType({ own, kind }: Declaration): boolean {
  return own && ['record', 'enum', 'typedef'].includes(kind)
}

function declaredSet(declarations: Declaration[]): FactSet<{ name: string; declaration: Declaration }> {
  return factSet(declarations.map((declaration) => ({ name: declaration.name, declaration })))
}
