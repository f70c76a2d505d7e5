import { distinct, groupBy, oncePer } from '../collections'
import type { Export, Import } from '../facts'
import { baseName, isMangled, sourceBaseName } from '../facts/cxx-names'
import type { FactSet } from '../facts/fact-set'
import { sonameStem } from '../rocm/components'
import { inBinaryOrder, type Consumer, type Member } from './binaries'
import { resolveName } from './loading/edges'
import { loadOf } from './loading/graph'
import { lookup } from './lookup'
import { consumersIn, librariesIn, membersIn, type Stack } from './stack'

export function symbolKey(symbol: Export | Import): string {
  return symbol.version === null ? symbol.name : `${symbol.name}@${symbol.version}`
}

export function isCxx(symbol: Export): boolean {
  return symbol.demangled || isMangled(symbol.name)
}

/** Of weak and unique symbols, the loader picks one copy among all that are loaded. */
export function isWeak({ binding }: Export): boolean {
  return binding === 'weak' || binding === 'unique'
}

export function isData({ type }: Export): boolean {
  return type === 'object' || type === 'tls'
}

export function exportBaseName(symbol: Export): string {
  return symbol.demangled ? sourceBaseName(symbol.name) : baseName(symbol.name)
}

export const exportsByName = oncePer((set: FactSet<Export>) => groupBy(set.items(), ({ name }) => name))
export const importsByName = oncePer((set: FactSet<Import>) => groupBy(set.items(), ({ name }) => name))
export const cxxExportsByBaseName = oncePer((set: FactSet<Export>) =>
  groupBy(set.items().filter(isCxx), exportBaseName),
)

const exportedNames = ({ file }: Member): readonly string[] => file.exports.names()
export const librariesExporting = lookup(librariesIn, exportedNames)
export const membersExporting = lookup(membersIn, exportedNames)
const importing = lookup(consumersIn, ({ file }) => file.imports.names())

function importingAny(stack: Stack, names: string[]): Consumer[] {
  return distinct(names.flatMap((name) => importing(stack, name))).sort(inBinaryOrder)
}

const versionsOf = oncePer((set: FactSet<Export>) => new Set(set.items().flatMap(({ version }) => version ?? [])))

/**
 * Whether the loader would bind an import to one of a library's exports. An export without a version serves
 * any, unless the library has versions and that one is not among them. The loader forgives that for a weak version.
 */
export function provides({ file }: Member, wanted: Import, isVersionWeak = false): boolean {
  return (exportsByName(file.exports).get(wanted.name) ?? []).some((offered) => {
    if (wanted.version === null) return offered.isDefault || offered.version === file.symbolVersions[0]
    if (offered.version !== null) return offered.version === wanted.version
    const versions = versionsOf(file.exports)
    return (
      isVersionWeak ||
      versions.size === 0 ||
      versions.has(wanted.version) ||
      file.symbolVersions.includes(wanted.version)
    )
  })
}

/** The consumers in other packages that take a symbol from `library` and would now find it nowhere. */
export function brokenImporters(stack: Stack, library: Member, symbol: Export): Consumer[] {
  return importingAny(stack, [symbol.name]).filter((consumer) => {
    if (consumer.build === library.build) return false
    const chain = loadOf(stack, consumer).libraries
    if (!chain.includes(library)) return false
    return (importsByName(consumer.file.imports).get(symbol.name) ?? []).some(
      (wanted) =>
        !wanted.weak &&
        (wanted.from === null || wanted.from === 'UNKNOWN' || resolveName(stack, wanted.from, consumer) === library) &&
        (wanted.version === null || symbol.version === null || wanted.version === symbol.version) &&
        !chain.some((member) => provides(member, wanted)),
    )
  })
}

/** The consumers in other packages that take some of a library's exports. A plug-in does so without naming the library. */
export function importersOf(stack: Stack, library: Member, names: string[]): { consumer: Consumer; names: string[] }[] {
  return importingAny(stack, names).flatMap((consumer) => {
    const { build, file } = consumer
    if (build === library.build || file.architecture !== library.file.architecture) return []
    const chain = loadOf(stack, consumer).libraries
    const isFromLibrary = (wanted: Import): boolean =>
      (chain.find((member) => provides(member, wanted)) ?? library) === library
    const taken = names.filter((name) => importsByName(file.imports).get(name)?.some(isFromLibrary))
    if (taken.length === 0) return []
    const wantsOtherVersion = file.needed.some((name) => sonameStem(name) === library.stem) && !chain.includes(library)
    return wantsOtherVersion ? [] : { consumer, names: taken }
  })
}

/** The plug-ins that take a symbol of `library` from their host, and find it in no library of the release. */
export function unlinkedImporters(stack: Stack, library: Member, { name }: Export): Consumer[] {
  return importersOf(stack, library, [name])
    .map(({ consumer }) => consumer)
    .filter((consumer) => !loadOf(stack, consumer).libraries.includes(library))
    .filter(({ file }) =>
      importsByName(file.imports)
        .get(name)
        ?.some((wanted) => !wanted.weak && !membersExporting(stack, name).some((member) => provides(member, wanted))),
    )
}
