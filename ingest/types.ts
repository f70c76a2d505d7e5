import pLimit from 'p-limit'
import { headerPackages } from '@/lib/release/headers/header-packages'
import { policyFor, type Policy } from '@/lib/policy'
import { stackOf } from '@/lib/release/stack'
import { oncePer } from '@/lib/collections'
import { emptyContents, FACT_VERSIONS, type Api, type Build, type HeaderTexts } from '@/lib/facts'
import type { Declaration } from '@/lib/facts/declarations'
import { contentHash, factSet, type FactSet } from '@/lib/facts/fact-set'
import { mentionedNames } from './headers/mentions'
import { reachableHeaders, type HeaderSummary } from './headers/reach'
import type { HeaderFile } from './headers/sources'
import type { HeaderLink } from './headers/tree'

/** What the database remembers, where there is one. */
export interface TypeMemory {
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

type Entry = (HeaderSummary | HeaderLink) & { build: Build }

const inTurn = pLimit(2)

const entriesOf = oncePer((build: Build): Entry[] =>
  build.headers
    .items()
    .map(({ name: path, hash, includes, target }) =>
      target === null
        ? { build, path, hash: hash ?? '', includes: includes.split('\n').filter(Boolean) }
        : { build, path, target },
    ),
)

/** Header-only libraries take long to parse, and have no export that could reach their types. */
function describingSomeLibrary(builds: Build[], policy: Policy): Set<string> {
  const stack = stackOf({ ...emptyContents(), builds, complete: false, policy })
  return new Set(stack.members.flatMap((member) => headerPackages(stack, member).fitting.map(({ id }) => id)))
}

/** Gives builds the types that their headers declare in one release. It reads each set of headers once. */
export function typeReader(options: TypeOptions = {}): (builds: Build[], policy?: Policy) => Promise<Build[]> {
  const { memory } = options
  const readings = new Map<string, Promise<Api | null>>()
  const textsOf = oncePer(async (build: Build) => build.headerTexts ?? (await memory?.textsOf(build)) ?? null)

  async function filesOf(entries: Entry[]): Promise<(HeaderFile | null)[]> {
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
  async function read(build: Build, reached: Entry[], key: string): Promise<Api | null> {
    const remembered = await memory?.apiFor(key)
    if (remembered) return remembered
    const own = await filesOf(entriesOf(build))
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

  async function typed(build: Build, release: Build[]): Promise<Build> {
    const neighbours = release.filter(
      (other) =>
        other !== build && (build.architecture === 'all' || ['all', build.architecture].includes(other.architecture)),
    )
    const reached = reachableHeaders(entriesOf(build), neighbours.map(entriesOf))
    const context = reached.map((entry) => [entry.path, 'target' in entry ? entry.target : entry.hash])
    const key = contentHash(JSON.stringify([FACT_VERSIONS.types, build.architecture, build.headers.hash, context]))
    if (build.api?.key === key) return build
    const reading = readings.get(key) ?? inTurn(() => read(build, reached, key))
    readings.set(key, reading)
    const api = await reading
    if (!api) readings.delete(key)
    return api ? { ...build, api } : build
  }

  return async (builds, policy = policyFor(null)) => {
    const withHeaders = builds.filter(({ headers }) => headers.count > 0)
    if (withHeaders.length === 0) return builds
    const wanted = options.everyPackage
      ? new Set(withHeaders.map(({ id }) => id))
      : describingSomeLibrary(builds, policy)
    // The package with the most headers starts first, so that the others are parsed beside it and not before it.
    const inOrder = withHeaders.filter(({ id }) => wanted.has(id)).sort((a, b) => b.headers.count - a.headers.count)
    const started = new Map(inOrder.map((build) => [build, typed(build, withHeaders)]))
    return Promise.all(builds.map((build) => started.get(build) ?? build))
  }
}

function isOwnType({ own, kind }: Declaration): boolean {
  return own && ['record', 'enum', 'typedef'].includes(kind)
}

function declaredSet(declarations: Declaration[]): FactSet<{ name: string; declaration: Declaration }> {
  return factSet(declarations.map((declaration) => ({ name: declaration.name, declaration })))
}
