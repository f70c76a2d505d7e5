// A package as it lies once installed, for the API and for `scan --files`.
import { byPath, oncePer } from '../collections'
import { placementOf } from '../ecosystems'
import { pspecPaths } from '../ecosystems/eopkg/pspec'
import type { Build } from '../facts'
import { whyAbsent, whyPathAbsent } from '../release/absence'
import type { AttributedBuild } from '../release/attribution'
import type { Consumer } from '../release/binaries'
import { linksIn } from '../release/installing/links'
import { isBuildPath } from '../release/installing/places'
import { presenceOf, type Presence } from '../release/installing/presence'
import { needsOf, type Edge } from '../release/loading/edges'
import { loadOf } from '../release/loading/graph'
import { outermostIn, packagesLoading } from '../release/loading/misses'
import { isProvidedElsewhere, isSystemLibrary } from '../release/loading/origins'
import type { Stack } from '../release/stack'

export interface ListedFile {
  path: string
  kind: 'file' | 'link' | 'folder'
  bytes: number | null
  executable: boolean | null
  target: string | null
}

/** A manifest gives names only, so a link counts as a file. */
const listedInManifest = oncePer(
  (build: Build) =>
    pspecPaths(build)
      ?.map((path): ListedFile => ({ path, kind: 'file', bytes: null, executable: null, target: null }))
      .sort(byPath) ?? null,
)

/** By path. Null where the evidence has no list of files. */
export function filesOf(build: Build): ListedFile[] | null {
  const { installation } = build
  if (!installation) return listedInManifest(build)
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

/** Whether a link's target is there. */
export function targetState(stack: Stack, build: AttributedBuild, { kind, path }: ListedFile): Presence | null {
  if (kind !== 'link') return null
  return linksIn(stack, build).find((link) => link.path === path)?.presence ?? presenceOf(stack, build, path, true)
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

/** The first outermost binary with which the loader finds an entry, and what it finds. */
function foundThrough(stack: Stack, { asker, name }: Edge): { root: Consumer; edge: Edge } | undefined {
  return packagesLoading(stack, asker)
    .flatMap((build) => outermostIn(stack, build))
    .flatMap((root) => {
      const edge = loadOf(stack, root).steps.find((each) => each.asker === asker && each.name === name && each.isFound)
      return edge ? { root, edge } : []
    })[0]
}

function statusOfMiss(
  stack: Stack,
  consumer: Consumer,
  { name, status, providers: [held] }: Edge,
): Resolution['status'] {
  if (name.includes('/') && (!name.startsWith('/') || isBuildPath(name))) return 'not-found'
  if (status === 'external' || isProvidedElsewhere(stack, name)) return 'system'
  if (status === 'other-version') return 'not-found'
  if (!held) return whyAbsent(stack) === 'absent' ? 'not-found' : 'unknown'
  if (isSystemLibrary(held.stem) && held.build !== consumer.build) return 'system'
  return held.build.installation && (whyPathAbsent(stack) === 'absent' || name.includes('/')) ? 'not-found' : 'unknown'
}

/** What each NEEDED entry of a binary leads to. Null where the package's files are not known. */
export function resolutionsOf(stack: Stack, consumer: Consumer): Resolution[] | null {
  if (!consumer.build.installation) return null
  return needsOf(stack, consumer).map((need) => {
    const through = need.library && !need.isFound ? foundThrough(stack, need) : undefined
    const {
      name,
      isFound,
      providers: [library],
    } = through?.edge ?? need
    return {
      name,
      status: isFound ? 'found' : statusOfMiss(stack, consumer, need),
      path: library?.file.path ?? null,
      package: library?.build.name ?? null,
      through: through && through.root !== consumer ? through.root.name : null,
    }
  })
}
