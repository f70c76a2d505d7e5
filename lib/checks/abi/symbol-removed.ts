import { groupBy } from '../../collections'
import { usersOfRemoved } from '../../drift/callers'
import type { Comparison } from '../../drift/comparison'
import type { ExportChange } from '../../drift/exports/export-drift'
import { exportChanges } from '../../drift/exports/owed'
import type { Pair } from '../../drift/pair'
import type { Export } from '../../facts'
import type { Consumer, Member } from '../../release/binaries'
import { apiOf, isDeclared, isLeftToLibrary, type LibraryApi } from '../../release/headers/library-api'
import { loadOf } from '../../release/loading/graph'
import { isPublic } from '../../release/noise'
import { inBuildOrder, toRebuild } from '../../release/rebuild-order'
import type { Stack } from '../../release/stack'
import { brokenImporters, exportBaseName, isCxx, isWeak, provides, symbolKey } from '../../release/symbols'
import { counted, figure, listed } from '../../words'
import { subjectOf, type DriftCheck, type Importer, type Observation } from '../check'
import type { Lists, Named } from '../wording'

interface Removal extends ExportChange {
  importers: Consumer[]
}

type Kinds = Record<'public' | 'internal', Removed>

/** `cxx` counts the C++ symbols. */
type Removed = Named & { cxx: number; users: string[] }

function message({ name, symbols: { length }, cxx, users }: Removed & Lists): string {
  const languages = cxx === 0 ? 'C' : cxx === length ? 'C++' : `${figure(length - cxx)} C, ${figure(cxx)} C++`
  const effect =
    users.length > 0
      ? `${listed(users)} would break.`
      : `No other package in the release imports ${length === 1 ? 'it' : 'them'}.`
  return `${name} no longer exports ${counted(length, 'symbol')} (${languages}), and its soname is unchanged. ${effect}`
}

export const symbolRemoved: DriftCheck<Kinds> = {
  id: 'symbol-removed',
  title: 'Symbol removed',
  severity: 'blocker',
  explanation:
    'An export is gone while the soname stayed, so programs built against the baseline can fail to load. It is a warning when nothing in the release imports the symbols, the policy does not call them public, and no header of the baseline declares them. Without headers, only unversioned C++ symbols count as undeclared. A weak C++ symbol counts where headers declare it and do not define it, as with an explicit instantiation.',
  kinds: {
    public: {
      message,
      remedy: ({ name = 'the library', symbols }) =>
        `Restore the ${symbols?.length === 1 ? 'symbol' : 'symbols'}, or give ${name} a new soname.`,
    },
    internal: {
      when: 'If nothing shows that they were public',
      message,
      remedy: ({ symbols }) =>
        `List the ${symbols?.length === 1 ? 'symbol' : 'symbols'} under \`private\` in the policy.`,
    },
  },
  aspect: 'exports',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#run-time-shared-libraries',
  compare: (comparison) =>
    comparison.pairs.filter((pair) => pair.sameSoname).flatMap((pair) => observe(comparison, pair)),
}

function observe(comparison: Comparison, pair: Pair): Observation<Kinds>[] {
  const stack = comparison.after
  const changes = exportChanges(comparison, pair) ?? []
  const api = apiOf(comparison.before, pair.before)
  // Many libraries export the same noise, so only a consumer that is known to take it from this one counts.
  const usersOf = ({ symbol, noise }: ExportChange): Consumer[] =>
    noise === null ? usersOfRemoved(comparison, pair, symbol) : brokenImporters(stack, pair.after, symbol)
  const removals = changes
    .filter(({ change, symbol }) => change === 'removed' && !hasMoved(stack, pair.after, symbol))
    .map((change) => ({ ...change, importers: usersOf(change) }))
    .filter(({ noise, importers }) => noise === null || importers.length > 0)
  if (removals.length === 0) return []

  const blocks = ({ symbol, importers }: Removal): boolean =>
    importers.length > 0 ||
    isPublic(stack.policy, symbol) ||
    (isWeak(symbol) && isCxx(symbol)
      ? isLeftToLibrary(api, symbol.name) === true
      : (isDeclared(api, symbol.name) ?? (!isCxx(symbol) || symbol.version !== null)))
  const blocking = removals.filter(blocks)
  const harmless = removals.filter((removal) => !blocks(removal))
  const importers = importersOf(removals)
  const packages = inBuildOrder(
    stack,
    importers.map((importer) => importer.package),
    comparison.before,
  )
  const hurts = removals.flatMap((removal) => removal.importers)
  const cxx = removals.filter(({ symbol }) => isCxx(symbol)).length
  return [
    {
      subject: subjectOf(pair.after),
      severity: blocking.length > 0 ? 'blocker' : 'warning',
      kind: blocking.length > 0 ? 'public' : 'internal',
      fields: { name: pair.after.name, cxx, users: packages },
      symbols: [...blocking, ...harmless].map(({ symbol }) => symbolKey(symbol)),
      details: [...headerEvidence(api, removals), ...successors(removals, changes)],
      importers,
      rebuild: toRebuild(stack, hurts, comparison.before),
      hurts,
    },
  ]
}

/** The loader looks for a symbol in all that is loaded, so long as the library that was linked to still has its version. */
function hasMoved(stack: Stack, library: Member, { name, version }: Export): boolean {
  const hasVersion = version === null || library.file.symbolVersions.includes(version)
  return (
    hasVersion &&
    loadOf(stack, library).linked.some((other) => provides(other, { name, version, weak: false, from: null }))
  )
}

function headerEvidence(api: LibraryApi, removals: Removal[]): string[] {
  if (api.packages.length === 0) return []
  const source = listed(api.packages.map(({ name, version }) => `${name} ${version}`.trim()))
  const names = removals.map(({ symbol }) => symbol.name)
  return [...groupBy(names, (name) => isDeclared(api, name))].map(([answer, same]) => {
    const verb = answer ? 'declare' : answer === null ? 'may use or declare' : 'do not declare'
    return `The headers of ${source} ${verb} ${listed(same, 2)}`
  })
}

function importersOf(removals: Removal[]): Importer[] {
  const uses = removals.flatMap(({ symbol, importers }) => importers.map((consumer) => ({ consumer, symbol })))
  return [...groupBy(uses, ({ consumer }) => consumer)].map(([consumer, own]) => ({
    package: consumer.build.name,
    file: consumer.name,
    symbols: own.map(({ symbol }) => symbolKey(symbol)),
  }))
}

/** An added symbol of a removed one's name is that function at another version, or in C++ with another signature. */
function successors(removals: Removal[], changes: ExportChange[]): string[] {
  const added = changes.filter(({ change, noise }) => change === 'added' && noise === null).map(({ symbol }) => symbol)
  const byBaseName = groupBy(added, exportBaseName)
  return removals.flatMap(({ symbol }) => {
    const related = byBaseName.get(exportBaseName(symbol)) ?? []
    const successor = related.find(({ name }) => name === symbol.name) ?? related[0]
    if (!successor) return []
    return `Changed ${successor.name === symbol.name ? 'version' : 'signature'}: ${symbolKey(symbol)} is now ${symbolKey(successor)}`
  })
}
