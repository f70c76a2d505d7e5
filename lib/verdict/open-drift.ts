// Which watches an upload opens and closes. docs/findings.md#the-verdict states the rule for users.
import { doubtOf } from '../checks'
import { keepsVersion } from '../checks/packaging/version-not-newer'
import { groupBy, sortedDistinct } from '../collections'
import { closureOf } from '../release/installing/relations'
import { buildsNamed, buildsOfComponent, type Stack } from '../release/stack'
import { LISTS } from './extent'
import type { Finding } from './findings'
import { stateFindings } from './inspections'
import {
  blockersOf,
  doubtsUnder,
  faultsOf,
  hasLostSoname,
  hiddenFindings,
  updated,
  type Earlier,
  type Watch,
} from './watch'

/** A snapshot of a release, with what it is compared with. */
export interface Watched {
  baseline: Stack | null
  /** Oldest first. */
  watches: Watch[]
}

/** How many breaking uploads a partial repair may reach back over. Each costs a comparison for every later watch. */
const MOST_UNDONE = 10

/** What a finding is about. Where it lists types, its symbols only reach them. */
function thingsIn(finding: Finding): string[] {
  const things = finding.types.length > 0 ? finding.types : LISTS.flatMap((list) => finding[list])
  return things.map((thing) => `${finding.id} ${thing}`)
}

/** Whether a blocker has gone from a component, or from a package that depends on it. */
function mendsBlocker(before: Stack, after: Stack, component: string): boolean {
  const blockersIn = (stack: Stack): Finding[] => stateFindings(stack).filter(({ severity }) => severity === 'blocker')
  const left = new Set(blockersIn(after).map(({ id }) => id))
  return blockersIn(before)
    .flatMap((each) => (left.has(each.id) ? [] : buildsNamed(after, each.package ?? '')))
    .some((build) => [...closureOf(after, build).builds].some((each) => each.component === component))
}

/**
 * Whether all that breaks since a snapshot is the undoing of what that one had broken. A struct that is put back
 * differs from the broken one, and a revert also takes away what the broken version added. A build that was never in
 * use may be mended under its own version.
 */
export function isRepair({ since, component }: Watch, { baseline, watches }: Watched, after: Stack): boolean {
  const between = (before: Stack, later: Stack): Finding[] => blockersOf({ before, after: later }, component)
  const all = between(since.stack, after)
  if (since.inUse.includes(component) || all.length === 0) return false
  const changed = all.filter((each) => !keepsVersion(each))
  if (changed.length === 0 && mendsBlocker(since.stack, after, component)) return true
  const isRevertTo = (sound: Stack): boolean =>
    between(sound, after).length === 0 && between(after, sound).length === 0 && between(sound, since.stack).length > 0
  const undoesBreakOf = (sound: Stack): boolean => {
    const broken = between(sound, since.stack)
    const undone = new Set(broken.flatMap(thingsIn))
    for (const thing of between(sound, after).flatMap(thingsIn)) undone.delete(thing)
    const isUndone = (things: string[]): boolean => things.length > 0 && things.every((thing) => undone.has(thing))
    return broken.length > 0 && changed.map(thingsIn).every(isUndone)
  }
  const older = watches.flatMap((each) =>
    each.component === component && each.since.id < since.id ? each.since.stack : [],
  )
  const shipped = baseline ? [baseline] : []
  return [...shipped, ...older].some(isRevertTo) || [...shipped, ...older.slice(-MOST_UNDONE)].some(undoesBreakOf)
}

/** Whether it bears on the verdict. */
function matters(watch: Watch, after: Stack): boolean {
  const faults = faultsOf({ before: watch.since.stack, after }, watch.component)
  return faults.some((fault) => fault.severity === 'blocker' || doubtOf(fault)) || doubtsUnder(watch, after).length > 0
}

/** Whether its snapshot shows something that the release does not, and that a later upload may bring back broken. */
function showsMore({ since, component }: Watch, after: Stack): boolean {
  const sides = { before: since.stack, after }
  return hiddenFindings(sides, component).length > 0 || hasLostSoname(sides, component)
}

function showsAnything(watch: Watch, after: Stack): boolean {
  const shown = [faultsOf({ before: watch.since.stack, after }, watch.component), doubtsUnder(watch, after)]
  return shown.some(({ length }) => length > 0) || showsMore(watch, after)
}

/** Each watch costs a comparison for good, so of those with mere warnings a component keeps its first and its last. */
function thinned(watches: Watch[], after: Stack): Watch[] {
  const lesser = groupBy(
    watches.filter((each) => !matters(each, after)),
    (each) => `${each.component} ${showsMore(each, after)}`,
  )
  const dropped = new Set([...lesser.values()].flatMap((same) => same.slice(1, -1)))
  return watches.filter((each) => !dropped.has(each))
}

/** An overlay answers for its own uploads. What a base's upload breaks is in the base's verdict. */
function isOwn(stack: Stack, component: string): boolean {
  const inherited = stack.facts.overlay?.inherited
  return !inherited || buildsOfComponent(stack, component).some(({ id }) => !inherited.has(id))
}

/** The watches that are left once the release is `after`. */
export function openWatches(watched: Watched, after: Stack): Watch[] {
  const open = watched.watches
    .filter(({ since, component }) => isOwn(since.stack, component) && isOwn(after, component))
    .filter((each) => showsAnything(each, after) && !isRepair(each, watched, after))
  return thinned(
    open.map((each) => updated(each, after)),
    after,
  )
}

/** The watches of the snapshot that follows `previous`. */
export function nextWatches({ baseline, watches }: Watched, previous: Earlier, after: Stack): Watch[] {
  const components = sortedDistinct(previous.stack.builds.map(({ component }) => component))
  const opened = components.map((component) => ({ since: previous, component, blockers: [] }))
  return openWatches({ baseline, watches: [...watches, ...opened] }, after)
}
