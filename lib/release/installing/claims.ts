// The paths that a package manager records for each package, and when two packages cannot share one.
import { closure, oncePer } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import { lookup } from '../lookup'
import type { Stack } from '../stack'
import { filesHeldBy, holdersOf, linksOf, MERGED, packagesBelow, parentOf, realPath, type Link } from './file-system'

export interface Claim {
  build: AttributedBuild
  path: string
  /** As much as is known of it. */
  content: string
  /** A `folder-link` may lead to a folder. A `folder` is one that an RPM owns with an unusual mode or owner. */
  kind: 'file' | 'link' | 'folder-link' | 'folder'
}

const fileClaims = oncePer((build: AttributedBuild): Claim[] =>
  filesHeldBy(build).flatMap(({ file }) =>
    file.size === null
      ? []
      : {
          build,
          path: file.name,
          content: `${file.size} ${file.isExecutable} ${file.digest ?? ''}`,
          kind: 'file' as const,
        },
  ),
)

export const ownedFolders = oncePer(
  (build: AttributedBuild) =>
    new Map(
      (build.installation?.metadata?.folders ?? []).flatMap(({ access, paths }) => paths.map((path) => [path, access])),
    ),
)

const NAMED_AS_FILE = /\.so(\.\d+)*$|(^|\/)s?bin\/[^/]+$/

function linkClaim(stack: Stack, { build, path, target }: Link): Claim {
  const end = realPath(stack, target.startsWith('/') ? target : `${parentOf(path)}/${target}`) ?? ''
  const isToFile =
    holdersOf(stack, end).some(({ file }) => file.size !== null) ||
    (NAMED_AS_FILE.test(path) && (end === '' || !packagesBelow(stack, end)[0]))
  // rpm compares the links' texts, and dpkg the folders that they lead to.
  const content = placementOf(build).sharedPath === 'allowed-if-identical' ? target : end
  return { build, path, content, kind: isToFile ? 'link' : 'folder-link' }
}

/** Most packages share the usual folders, so those are left out: an upload would touch them all. */
export const claimsOf = derived((stack: Stack, build: AttributedBuild): Claim[] => {
  if (!ecosystemOf(build).upgrades || placementOf(build).isInImage) return []
  return [
    ...fileClaims(build),
    ...linksOf(build).map((link) => linkClaim(stack, link)),
    ...[...ownedFolders(build)].flatMap(([path, content]) =>
      content ? { build, path, content, kind: 'folder' as const } : [],
    ),
  ]
})

export const claimsOn = lookup(claimsOf, ({ path }) => [path])

/** AMD's `rocblas6.4.1` and `rocblas-rpath6.4.1` are installed in place of `rocblas`, never beside it. */
function areOnePackage(a: AttributedBuild, b: AttributedBuild): boolean {
  const plain = (name: string): string => name.replace(/(-rpath)?\d+\.\d+\.\d+$/, '')
  return a.name === b.name || (a.version === b.version && plain(a.name) === plain(b.name))
}

function canMeet(a: AttributedBuild, b: AttributedBuild): boolean {
  const isOneMachine = a.architecture === b.architecture || [a, b].some((each) => each.architecture === 'all')
  return a.format === b.format && isOneMachine && !areOnePackage(a, b)
}

export function collide(a: Claim, b: Claim): boolean {
  if (!canMeet(a.build, b.build)) return false
  const { sharedPath, refusesFolderLinks } = placementOf(a.build)
  // An older scanner kept no digest.
  const isSame =
    a.kind === 'file' && b.kind === 'file'
      ? a.content.startsWith(b.content) || b.content.startsWith(a.content)
      : a.content === b.content
  if (sharedPath === 'allowed-if-identical') return !isSame
  return !isSame || refusesFolderLinks === true || a.kind !== 'folder-link' || b.kind !== 'folder-link'
}

/** What other packages have at the same place under its other name: /lib and /bin are links into /usr. */
export function claimsOnAlias(stack: Stack, own: Claim): Claim[] {
  const [, usr, top = ''] = /^(usr\/)?([^/]+)\//.exec(own.path) ?? []
  if (placementOf(own.build).root !== 'system' || !MERGED.test(top)) return []
  return claimsOn(stack, usr ? own.path.slice(usr.length) : `usr/${own.path}`).filter((other) => collide(own, other))
}

/** The folders that a package's files lie in, and those that it owns. */
export const foldersOf = oncePer((build: AttributedBuild): Set<string> => {
  const inside = filesHeldBy(build).map(({ file }) => (file.size === null ? file.name : parentOf(file.name)))
  const ofLinks = linksOf(build).map(({ path }) => parentOf(path))
  return closure([...ownedFolders(build).keys(), ...inside, ...ofLinks], (path) => [parentOf(path)])
})

/** Whether a claim keeps a package from having a folder there. */
export function obstructs({ build: other, kind, path }: Claim, build: AttributedBuild): boolean {
  const isStrict = ownedFolders(build).has(path) || placementOf(build).refusesFolderLinks === true
  return canMeet(build, other) && (kind === 'file' || kind === 'link' || isStrict) && !ownedFolders(build).get(path)
}

/** What other packages have in the place of a package's folders. Two claims on one path are left to `collide`. */
export function claimsOnFolders(stack: Stack, build: AttributedBuild): Claim[] {
  return [...foldersOf(build)].flatMap((path) => claimsOn(stack, path)).filter((claim) => obstructs(claim, build))
}
