import type { Contents } from '../abi/facts'
import { newestBuilds, slotOf, type Versioned } from '../abi/version-order'
import { compareText } from '../collections'
import type { Attachments, Sourced } from './snapshots'

/** The source of whatever `ingest` and uploads bring. */
export const MANUAL = 'manual'

export type Entry = Sourced<Versioned & { buildId: number; component: string }>

export interface SnapshotState extends Attachments {
  entries: Entry[]
  complete: boolean
}

export interface Change extends Omit<Contents, 'builds'> {
  source: string
  builds: Omit<Entry, 'source'>[]
  /** The change lists all that the source has, so what it leaves out is dropped. */
  complete: boolean
  /** Packages, rebuild results and export lists to drop by name, whatever their source. */
  drop: string[]
}

export const EMPTY_STATE: SnapshotState = {
  entries: [],
  complete: false,
  unreadable: [],
  rebuilds: [],
  exportLists: [],
}

/** The contents of a release after a change. An unreadable package keeps its last good build. */
export function applyChange(previous: SnapshotState, change: Change): SnapshotState {
  const { source, complete, drop } = change
  const incoming = newestBuilds(change.builds).map((build) => ({ ...build, source }))
  const isNews = (entry: Entry): boolean =>
    !previous.entries.some((old) => old.source === source && old.buildId === entry.buildId)
  const kept = previous.entries.filter((old) => {
    const successor = incoming.find((entry) => slotOf(entry) === slotOf(old))
    if (old.source === source)
      return !successor && (!complete || change.unreadable.some(({ name }) => name === old.name))
    // A build put in by hand stands until its source brings a new one.
    return !(old.source === MANUAL && successor && isNews(successor))
  })
  const updated = incoming.filter(
    (entry) =>
      previous.entries.some((old) => old.component === entry.component) &&
      !previous.entries.some((old) => old.component === entry.component && old.version === entry.version),
  )

  const merge = <T>(
    old: Sourced<T>[],
    added: T[],
    nameOf: (item: T) => string,
    isOutdated: (item: Sourced<T>) => boolean,
  ): Sourced<T>[] =>
    [
      ...old.filter((item) => !isOutdated(item) && !added.some((each) => nameOf(each) === nameOf(item))),
      ...added.map((item) => ({ ...item, source })),
    ]
      .filter((item) => !drop.includes(nameOf(item)))
      .sort((a, b) => compareText(nameOf(a), nameOf(b)))
  const isDropped = (item: Sourced<object>): boolean => complete && item.source === source
  return {
    complete: complete || previous.complete,
    entries: [...kept, ...incoming]
      .filter(({ name }) => !drop.includes(name))
      .sort((a, b) => a.buildId - b.buildId || compareText(a.source, b.source)),
    unreadable: merge(
      previous.unreadable,
      change.unreadable,
      ({ name }) => name,
      (item) =>
        isDropped(item) ||
        ((item.source === source || item.source === MANUAL) && incoming.some(({ name }) => name === item.name)),
    ),
    rebuilds: merge(
      previous.rebuilds,
      change.rebuilds,
      ({ library }) => library,
      (item) =>
        isDropped(item) || (item.source === MANUAL && updated.some(({ component }) => component === item.component)),
    ),
    exportLists: merge(
      previous.exportLists,
      change.exportLists,
      ({ name }) => name,
      () => false,
    ),
  }
}

/** Of several sources' builds of one package, the snapshot holds the one put in by hand, or else the newest. */
export function visibleEntries(entries: Entry[]): Entry[] {
  const manual = new Set(entries.filter(({ source }) => source === MANUAL).map(slotOf))
  return newestBuilds(entries.filter((entry) => entry.source === MANUAL || !manual.has(slotOf(entry))))
}
