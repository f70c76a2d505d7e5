// Version 0.1.0 named the file of a `url` source after the end of its URL, which in a share link is the secret.
// Neither the URL nor, in a backup, the type of a source was stored, so the names are told by where they appear.
import { groupBy } from '../collections'
import { placementOf } from '../ecosystems'
import type { Build, Unreadable } from '../facts'
import { isRocmPackage } from '../rocm/components'
import { fromBlob, toBlob, type Blob } from './blobs'

type NamedBuild = Pick<Build, 'name' | 'version' | 'format'> & { paths: string[] }
type Sourced<T> = T & { source: string }

export interface Traces {
  snapshots: {
    builds: Sourced<NamedBuild>[]
    unreadable?: Sourced<Unreadable>[] | undefined
    exportLists?: Sourced<{ name: string }>[] | undefined
  }[]
  /** Why a pull failed. */
  failures: Sourced<{ cause: string }>[]
  files: Sourced<{ file: string }>[]
  /** Sources that are known to be of another type. */
  otherSources: string[]
  /** Names of distros, releases and the like, which are no secret though a URL ends in one. */
  publicNames: string[]
}

const FAILED_DOWNLOAD = /(?:^|: )([^:]+): (?:the server answered|the server's cert|the transfer|wrong checksum)/
const EXTENSIONS = /(\.([a-z]{1,7}|bz2|aks2|7z)|\.so(\.\d+)+)+$/
/** A path in a folder, a name with a version, a plain word, or the index of a repository. */
const NO_SECRET = /\/|[-_]\d+\.\d|^[a-z]{0,8}$|^(InRelease|Release|Packages|eopkg-index)$/

/** What each source that gives one thing at a time, as a `url` source does, calls that thing. */
function namesIn({ builds, unreadable = [], exportLists = [] }: Traces['snapshots'][number]): Traces['files'] {
  const things = [
    ...builds.map(({ source, name, version, format, paths }) => {
      const { unpackaged } = placementOf({ format })
      const isNamedByFile = unpackaged !== undefined && version === '' && format !== 'folder'
      return { source, isBuild: true, names: !isNamedByFile ? [] : unpackaged === 'file' ? [name, ...paths] : [name] }
    }),
    ...unreadable.map(({ source, name, file }) => ({
      source,
      isBuild: false,
      names: file.includes('/') ? [] : [name, file],
    })),
    ...exportLists.map(({ source, name }) => ({ source, isBuild: false, names: [name] })),
  ]
  // An unreadable file leaves the last good build in place.
  const alone = [...groupBy(things, ({ source, isBuild }) => `${source} ${isBuild}`).values()].filter(
    ({ length }) => length === 1,
  )
  const crowded = new Set(things.filter((thing) => !alone.flat().includes(thing)).map(({ source }) => source))
  return things.flatMap(({ source, names }) => (crowded.has(source) ? [] : names.map((file) => ({ source, file }))))
}

/** Each name that may have come from a URL, in lower case, with the name of its source. */
export function urlNamesIn({ snapshots, failures, files, otherSources, publicNames }: Traces): Map<string, string> {
  const found = [
    ...files,
    ...snapshots.flatMap(namesIn),
    ...failures.map(({ source, cause }) => ({ source, file: FAILED_DOWNLOAD.exec(cause)?.[1] ?? '' })),
  ].filter(({ source }) => !['manual', 'sample', ...otherSources].includes(source))
  const packages = snapshots.flatMap(({ builds }) => builds.filter((build) => !placementOf(build).unpackaged))
  const known = new Set([...publicNames, ...packages.map(({ name }) => name), ...found.map(({ source }) => source)])
  const maySecret = (name: string): boolean => !NO_SECRET.test(name) && !known.has(name) && !isRocmPackage(name)
  return new Map(
    found.flatMap(({ source, file }) => {
      const stem = file.replace(EXTENSIONS, '')
      // The ID of a finding has the name without its last digits.
      const forms =
        maySecret(stem) && !/^(the source |lib.*\.so)/.test(file) ? [stem, stem.replace(/(?<=[a-z])[\d.-]+$/, '')] : []
      return forms.filter(maySecret).map((name) => [name.toLowerCase(), source] as const)
    }),
  )
}

/** Plain data with the source's name in the place of each of `names`. */
export function withoutUrlNames<T>(data: T, names: Map<string, string>): T {
  if (names.size === 0) return data
  const choices = [...names.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
  const pattern = new RegExp(`(?<![\\w-])(${choices.join('|')})(?![\\w-])`, 'gi')
  function scrub(value: unknown, field = ''): unknown {
    // A URL can end in the checksum of its file, which is also the ID of the build.
    if (typeof value === 'string' && /^(id|hash)$/.test(field) && /^[\da-f]+$/.test(value)) return value
    if (typeof value === 'string') return value.replaceAll(pattern, (name) => names.get(name.toLowerCase()) ?? '')
    if (Array.isArray(value)) return value.map((each) => scrub(each))
    if (value === null || typeof value !== 'object' || Object.getPrototypeOf(value) !== Object.prototype) return value
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, scrub(each, key)]))
  }
  return scrub(data) as T
}

/** The list of files of a lone binary holds nothing but its name, and is stored by its content, so it goes. */
export function buildWithoutUrlNames<B extends Pick<Build, 'name' | 'format'>>(
  build: B,
  names: Map<string, string>,
): B {
  const { unpackaged } = placementOf(build)
  const scrubbed = unpackaged ? withoutUrlNames(build, names) : build
  if (JSON.stringify(scrubbed) === JSON.stringify(build)) return build
  return unpackaged === 'file' ? { ...scrubbed, installation: null } : scrubbed
}

export async function blobWithoutUrlNames(blob: Blob, names: Map<string, string>): Promise<Blob> {
  return toBlob(JSON.stringify(withoutUrlNames(JSON.parse(fromBlob(blob)), names)))
}
