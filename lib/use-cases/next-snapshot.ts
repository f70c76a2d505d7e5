import { basename } from 'node:path'
import { compareText, groupBy } from '../collections'
import type { SourceIndex } from '../facts/source-index'
import { newestBuilds, slotOf, type Versioned } from '../ecosystems/version-order'
import type { Attachments, Rebuild, SourcedAttachments, Unreadable } from '../facts'
import { depthOf } from '../facts/inherited'
import type { Oversized } from '../facts/schema'

/** The source of whatever `ingest` and uploads bring. */
export const MANUAL = 'manual'

type Sourced<T> = T & { source: string }

export type SnapshotEntry = Sourced<Versioned & { buildId: number; hash: string; component: string }>

export interface SnapshotState extends SourcedAttachments {
  entries: SnapshotEntry[]
  complete: boolean
}

export interface Change extends Attachments {
  source: string
  builds: Omit<SnapshotEntry, 'source'>[]
  /** The change lists all that the source has, so what it leaves out is dropped. */
  complete: boolean
  /** The source takes only some of its repository's ROCm packages. */
  narrowed?: boolean | undefined
  oversized?: Oversized[] | undefined
  index?: Omit<SourceIndex, 'source'> | undefined
  /** Packages, rebuild results and export lists to drop by name, whatever their source. */
  drop: string[]
  /** Real paths that were read again, so that an unreadable file in them is outdated whatever its name. */
  reread: string[]
}

export const EMPTY_STATE: SnapshotState = {
  entries: [],
  complete: false,
  unreadable: [],
  rebuilds: [],
  exportLists: [],
}

export function byBuild(a: SnapshotEntry, b: SnapshotEntry): number {
  return a.buildId - b.buildId || compareText(a.source, b.source)
}

/** The contents of a release after a change. An unreadable package keeps its last good build. */
export function applyChange(previous: SnapshotState, change: Change): SnapshotState {
  const { source, complete, drop } = change
  const incoming = newestBuilds(change.builds).map((build) => ({ ...build, source }))
  // A package that was only scanned again is no news.
  const news = incoming.filter(
    ({ hash }) => !previous.entries.some((old) => old.source === source && old.hash === hash),
  )
  const kept = previous.entries.filter((old) => {
    const successor = incoming.find((entry) => slotOf(entry) === slotOf(old))
    if (old.source === source)
      return !successor && (!complete || change.unreadable.some(({ name }) => name === old.name))
    // A build put in by hand stands until its source brings a new one.
    return !(old.source === MANUAL && successor && news.includes(successor))
  })
  const entries = [...kept, ...incoming].filter(({ name }) => !drop.includes(name))
  const narrowedBy = [
    ...(previous.narrowedBy ?? []).filter((each) => !complete || each !== source),
    ...(change.narrowed ? [source] : []),
  ].sort(compareText)
  const oversized = [
    ...(previous.oversized ?? []).filter((each) => !complete || each.source !== source),
    ...(change.oversized ?? []).map((each) => ({ ...each, source })),
  ]
    .filter(({ name }) => !drop.includes(name))
    .sort((a, b) => compareText(`${a.name} ${a.source}`, `${b.name} ${b.source}`))
  const indexes = [
    ...(previous.indexes ?? []).filter((each) => !complete || each.source !== source),
    ...(change.index ? [{ ...change.index, source }] : []),
  ].sort((a, b) => compareText(a.source, b.source))
  return {
    complete: complete || previous.complete,
    ...(narrowedBy.length > 0 && { narrowedBy }),
    ...(oversized.length > 0 && { oversized }),
    ...(indexes.length > 0 && { indexes }),
    entries: entries.sort(byBuild),
    ...nextAttachments(previous, change, entries, news),
  }
}

/** Where a file is. A relative path, which an older release may have stored, is inside no real path. */
function placeOf({ realPath, file }: Unreadable): string {
  return realPath ?? file
}

/** Whether a file's name gives a version, and not this one. File names leave out the epoch. */
function namesOtherVersion(file: string, version: string): boolean {
  return /[-_]\d+\.\d/.test(basename(file)) && !basename(file).includes(version.replace(/^\d+:/, ''))
}

function nextAttachments(
  previous: SnapshotState,
  change: Change,
  entries: SnapshotEntry[],
  news: SnapshotEntry[],
): SourcedAttachments {
  const { source, complete, drop, builds, reread } = change
  const merge = <T>(old: Sourced<T>[], added: T[], nameOf: (item: T) => string, keyOf = nameOf): Sourced<T>[] =>
    [
      ...old.filter((item) => !added.some((each) => keyOf(each) === keyOf(item))),
      ...added.map((item) => ({ ...item, source })),
    ]
      .filter((item) => !drop.includes(nameOf(item)))
      .sort((a, b) => compareText(keyOf(a), keyOf(b)))
  const isRelisted = (item: Sourced<object>): boolean => complete && item.source === source
  // Every pull lists all of its builds again, which says nothing about a file that was put in by hand.
  const successorsOf = (item: Sourced<Unreadable>): Change['builds'] =>
    item.source === source ? [...news, ...builds.filter(({ version }) => !namesOtherVersion(item.file, version))] : news
  const isMended = (item: Sourced<Unreadable>): boolean =>
    [source, MANUAL].includes(item.source) &&
    (successorsOf(item).some(({ name }) => name === item.name) ||
      reread.some((path) => `${placeOf(item)}/`.startsWith(path.replace(/\/?$/, '/'))))
  const isOfOlderVersion = ({ component }: Rebuild): boolean => {
    const versions = previous.entries.filter((entry) => entry.component === component).map(({ version }) => version)
    return (
      versions.length > 0 && builds.some((build) => build.component === component && !versions.includes(build.version))
    )
  }
  const holds = (some: SnapshotEntry[], { component }: Rebuild): boolean =>
    some.some((entry) => entry.component === component)
  // A complete list of packages says nothing of a result that was put in by hand, unless its package is gone.
  const isOutdated = (item: Sourced<Rebuild>): boolean =>
    item.source === MANUAL
      ? isOfOlderVersion(item) || (holds(previous.entries, item) && !holds(entries, item))
      : isRelisted(item)
  return {
    unreadable: merge(
      previous.unreadable.filter((item) => !isRelisted(item) && !isMended(item)),
      change.unreadable,
      ({ name }) => name,
      (item) => `${item.name} ${placeOf(item)}`,
    ),
    rebuilds: merge(
      previous.rebuilds.filter((item) => !isOutdated(item)),
      change.rebuilds,
      ({ library }) => library,
    ),
    exportLists: merge(previous.exportLists, change.exportLists, ({ name }) => name),
  }
}

/**
 * Of several sources' builds of one package, the snapshot holds the one put in by hand, or else the newest. An overlay's
 * base is listed only with what the overlay leaves of it, so there it outranks both.
 */
export function visibleEntries(entries: SnapshotEntry[]): SnapshotEntry[] {
  const rankOf = ({ source }: SnapshotEntry): number => (depthOf(source) > 0 ? 2 : Number(source === MANUAL))
  const rivals = groupBy(entries, slotOf)
  return newestBuilds(
    entries.filter((entry) => rivals.get(slotOf(entry))?.every((each) => rankOf(each) <= rankOf(entry))),
  )
}
