// A package as it lies once installed, for the API and for `scan --files`.
import type { AttributedBuild } from '../release/attribution'
import { isProvidedElsewhere, isSystemLibrary, needsOf, type Need } from '../release/loading/dependencies'
import { isBuildPath } from '../release/installing/places'
import { isLinkedTo } from '../release/loading/plug-ins'
import { isWhole, presenceOf, type Presence } from '../release/installing/presence'
import type { Consumer, Member, Stack } from '../release/stack'
import { danglingLink } from '../checks/packaging/dangling-link'
import { byPath, groupBy, oncePer } from '../collections'
import type { Build } from '../facts'
import { placementOf } from '../ecosystems'

export interface ListedFile {
  path: string
  kind: 'file' | 'link' | 'folder'
  bytes: number | null
  executable: boolean | null
  target: string | null
}

/** By path. Null where the evidence has no list of files. */
export function filesOf(build: Build): ListedFile[] | null {
  const { installation } = build
  if (!installation) return null
  const { files, symlinks } = installation
  return [
    ...files.items().map(({ name, size, isExecutable }): ListedFile => {
      const kind = size === null ? 'folder' : 'file'
      // Of a folder's files that no check reads, only the name is taken.
      const bytes = placementOf(build).isReadInPlace && isExecutable === null ? null : size
      return { path: name, kind, bytes, executable: isExecutable, target: null }
    }),
    ...symlinks.map(({ path, target }): ListedFile => ({ path, kind: 'link', bytes: null, executable: null, target })),
  ].sort(byPath)
}

/** The check also knows a link into a build directory for what it is. */
const reportedIn = oncePer(
  (stack: Stack) =>
    new Set(
      danglingLink
        .inspect(stack)
        .flatMap(({ subject, items = [] }) => items.map((path) => `${subject.package}\0${path}`)),
    ),
)

/** Whether a link's target is there. It reads the files of the whole release. */
export function targetState(stack: Stack, build: AttributedBuild, { kind, path }: ListedFile): Presence | null {
  if (kind !== 'link') return null
  return reportedIn(stack).has(`${build.name}\0${path}`) ? 'absent' : presenceOf(stack, build, path, true)
}

export interface Resolution {
  name: string
  status: 'found' | 'system' | 'not-found' | 'unknown'
  /** What the loader finds, or else what the release holds in its place. */
  path: string | null
  package: string | null
  /** What must load the binary for the entry to be found. */
  through: string | null
}

/** The entries that are found as each program or outermost library loads, by the binary that has them. */
const foundIn = oncePer((stack: Stack) =>
  groupBy(
    stack.consumers
      .filter((root) => root.build.installation && !isLinkedTo(stack, root))
      .flatMap((root) => stack.loader.load(root).filter(({ found }) => found)),
    ({ chain }) => chain.at(-1),
  ),
)

function statusOfMiss(
  stack: Stack,
  consumer: Consumer,
  { name, status, providers: [held] }: Need,
): Resolution['status'] {
  if (name.includes('/') && (!name.startsWith('/') || isBuildPath(name))) return 'not-found'
  if (status === 'external' || isProvidedElsewhere(stack, name)) return 'system'
  if (status === 'other-version') return 'not-found'
  if (!held) return stack.complete && stack.unreadable.length === 0 ? 'not-found' : 'unknown'
  if (isSystemLibrary(held.stem) && held.build !== consumer.build) return 'system'
  return held.build.installation && (isWhole(stack) || name.includes('/')) ? 'not-found' : 'unknown'
}

/** What each NEEDED entry of a binary leads to. Null where the package's files are not known. */
export function resolutionsOf(stack: Stack, consumer: Consumer): Resolution[] | null {
  if (!consumer.build.installation) return null
  const alone = stack.loader.load(consumer).filter(({ chain }) => chain.length === 1)
  const place = (library: Member | undefined): Pick<Resolution, 'path' | 'package'> => ({
    path: library?.file.path ?? null,
    package: library?.build.name ?? null,
  })
  return needsOf(stack, consumer).map((need) => {
    const { name, providers } = need
    const steps = need.status === 'resolved' ? [...alone, ...(foundIn(stack).get(consumer) ?? [])] : alone
    const step = steps.find((each) => each.name === name && each.found)
    if (!step) return { name, status: statusOfMiss(stack, consumer, need), ...place(providers[0]), through: null }
    const [root = consumer] = step.chain
    return { name, status: 'found', ...place(step.found), through: root === consumer ? null : root.name }
  })
}
