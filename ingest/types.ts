import pLimit from 'p-limit'
import { oncePer, sortedDistinct } from '@/lib/collections'
import type { Api, Build, HeaderTexts } from '@/lib/facts'
import type { Declaration, HeaderFailure } from '@/lib/facts/declarations'
import { contentHash, factSet, type FactSet } from '@/lib/facts/fact-set'
import { includeName } from '@/lib/facts/header-paths'
import { isWanting, missingInclude, noTextOf, wantIn } from '@/lib/facts/wants'
import type { AttributedBuild } from '@/lib/release/attribution'
import { tiedMembers } from '@/lib/release/headers/header-packages'
import type { WithTypes } from '@/lib/release/headers/typed-stack'
import type { Stack } from '@/lib/release/stack'
import { headerContext, headerEntriesOf, type HeaderEntry } from './headers/context'
import { mentionedNames, namesElsewhere } from './headers/mentions'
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

type Facts = Omit<Api, 'key'>

interface Reading {
  /** Null where the package's own headers have no text. */
  facts: Facts | null
  /** False where it lacked a program, time or a header. */
  isWhole: boolean
  lacking: Build[]
}

const inTurn = pLimit(2)

/** Gives builds the types that their headers declare in one release. It reads each set of headers once. */
export function typeReader(options: TypeOptions = {}): WithTypes {
  const { memory } = options
  const readings = new Map<string, Promise<Reading>>()
  const textsOf = oncePer(async (build: Build) => build.headerTexts ?? (await memory?.textsOf(build)) ?? null)

  /** `lacking` are the builds that came from the sample or an older export, which hold no text. */
  async function filesOf(entries: HeaderEntry[]): Promise<{ files: HeaderFile[]; lacking: Build[] }> {
    const files: HeaderFile[] = []
    const lacking = new Set<Build>()
    for (const { build, ...entry } of entries) {
      if ('target' in entry) files.push(entry)
      else {
        const text = (await textsOf(build))?.get(entry.hash)
        if (text === undefined) lacking.add(build)
        else files.push({ path: entry.path, text })
      }
    }
    return { files, lacking: [...lacking] }
  }

  async function read(build: Build, reached: HeaderEntry[], key: string): Promise<Reading> {
    const remembered = await memory?.apiFor(key)
    if (remembered) return { facts: remembered, isWhole: true, lacking: [] }
    const own = await filesOf(headerEntriesOf(build))
    const others = await filesOf(reached)
    const lacking = [...own.lacking, ...others.lacking]
    if (own.lacking.length > 0) return { facts: null, isWhole: false, lacking }
    options.progress?.(`Parsing the headers of ${build.name}`)
    const { readDeclarations } = await import('./headers/read')
    const { declarations, failures, included, leftToLibrary, cacheable } = await readDeclarations(
      own.files,
      others.files,
      build.architecture,
    )
    const asked = failures.map(({ error }) => missingInclude(error))
    const facts = {
      types: declaredSet(declarations.filter(isOwnType)),
      declarations: declaredSet(declarations.filter((each) => !isOwnType(each))),
      mentions: factSet(
        [
          ...mentionedNames(own.files, declarations),
          ...leftToLibrary,
          ...namesElsewhere(others.files, declarations),
        ].map((name) => ({ name })),
      ),
      failures,
      // The compiler also asked for those that it did not get for want of their text.
      included: sortedDistinct([
        ...included,
        ...reached.map(({ path }) => path).filter((path) => asked.includes(includeName(path))),
      ]),
    }
    return { facts, isWhole: cacheable && lacking.length === 0, lacking }
  }

  async function apiIn(stack: Stack, build: AttributedBuild): Promise<Api | null> {
    const { reached, key } = headerContext(stack, build)
    if (build.api?.key === key) return null
    const reading = readings.get(key) ?? inTurn(() => read(build, reached, key))
    readings.set(key, reading)
    const { facts, isWhole, lacking } = await reading
    // Another build of the same headers may bring their text.
    if (lacking.length > 0) readings.delete(key)
    if (facts && isWhole) return { ...facts, key }
    // Without the release's headers to read it with, what a build brought is as good as any reading.
    if (build.api && reached.length === 0 && !isWanting(build.api)) return null
    const partial = partialFacts(build, facts, lacking)
    // It goes by its result, so that the next reading tries again.
    const api = partial && { ...partial, key: contentHash(JSON.stringify([key, digestOf(partial)])) }
    return api?.key === build.api?.key ? null : api
  }

  // The same types give the same object, so that what was found about it holds in the next release that is tried.
  const typed = oncePer<Build, Map<string, Build>>(() => new Map())
  function typedAs(build: Build, api: Api): Build {
    const known = typed(build).get(api.key) ?? { ...build, api }
    typed(build).set(api.key, known)
    return known
  }

  return async (stack) => {
    // Header-only libraries take long to parse, and have no export that could reach their types.
    const wanted = stack.builds.filter(
      (build) => build.headers.count > 0 && (options.everyPackage || tiedMembers(stack, build).length > 0),
    )
    // The package with the most headers starts first, so that the others are parsed beside it and not before it.
    wanted.sort((a, b) => b.headers.count - a.headers.count)
    const apis = new Map(await Promise.all(wanted.map(async (build) => [build.id, await apiIn(stack, build)] as const)))
    return stack.facts.builds.map((build) => {
      const api = apis.get(build.id)
      return api ? typedAs(build, api) : build
    })
  }
}

/** What is known of headers that could not be read in full, with what they wait for among the failures. */
function partialFacts(build: Build, read: Facts | null, lacking: Build[]): Facts | null {
  const withoutText = ({ header }: Pick<HeaderFailure, 'header'>): HeaderFailure[] =>
    lacking.map((each) => ({ header, error: noTextOf(each) }))
  const failures =
    read?.failures.flatMap((failure) =>
      lacking.length > 0 && missingInclude(failure.error) ? withoutText(failure) : failure,
    ) ?? withoutText({ header: includeName(build.headers.names()[0] ?? '') })
  const { api } = build
  const size = ({ types, declarations }: Facts): number => types.count + declarations.count
  // A reading that wants nothing stands, unless it gave nothing, as on a machine of another architecture.
  const stands = read !== null && size(read) > 0 && !isWanting({ failures })
  if (!api || stands || (read && size(read) >= size(api))) return read && { ...read, failures }
  // The types that it was read with elsewhere still show breaks, though they prove no absence of one.
  const wants = failures.filter(({ error }) => wantIn(error))
  return { ...api, failures: [...api.failures.filter(({ error }) => !wantIn(error)), ...wants] }
}

function digestOf({ types, declarations, mentions, failures }: Facts): unknown[] {
  return [types.hash, declarations.hash, mentions.hash, failures]
}

function isOwnType({ own, kind }: Declaration): boolean {
  return own && ['record', 'enum', 'typedef'].includes(kind)
}

function declaredSet(declarations: Declaration[]): FactSet<{ name: string; declaration: Declaration }> {
  return factSet(declarations.map((declaration) => ({ name: declaration.name, declaration })))
}
