// The paths that a package manager records for each package, and when two packages cannot share one.
import { oncePer } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import { lookup } from '../lookup'
import type { Stack } from '../stack'
import { filesHeldBy, holdersOf, linksOf, realPath } from './file-system'

export interface Claim {
  build: AttributedBuild
  path: string
  /** As much as is known of it. */
  content: string
  isLink: boolean
}

const fileClaims = oncePer((build: AttributedBuild): Claim[] =>
  filesHeldBy(build).flatMap(({ file }) =>
    file.size === null
      ? []
      : { build, path: file.name, content: `${file.size} ${file.isExecutable} ${file.digest ?? ''}`, isLink: false },
  ),
)

/** Packages may share a link to a folder. */
export const claimsOf = derived((stack: Stack, build: AttributedBuild): Claim[] => {
  if (!ecosystemOf(build).upgrades || placementOf(build).isInImage) return []
  const links = linksOf(build).filter(
    ({ path }) =>
      /\.so(\.\d+)*$/.test(path) ||
      holdersOf(stack, realPath(stack, path) ?? '').some(({ file }) => file.size !== null),
  )
  return [...fileClaims(build), ...links.map(({ path, target }) => ({ build, path, content: target, isLink: true }))]
})

export const claimsOn = lookup(claimsOf, ({ path }) => [path])

/** AMD's `rocblas6.4.1` and `rocblas-rpath6.4.1` are installed in place of `rocblas`, never beside it. */
function areOnePackage(a: AttributedBuild, b: AttributedBuild): boolean {
  const plain = (name: string): string => name.replace(/(-rpath)?\d+\.\d+\.\d+$/, '')
  return a.name === b.name || (a.version === b.version && plain(a.name) === plain(b.name))
}

export function collide({ build: a, content, isLink }: Claim, { build: b, content: other }: Claim): boolean {
  const isOneSystem =
    a.format === b.format && (a.architecture === b.architecture || [a, b].some((each) => each.architecture === 'all'))
  // RPM lets packages share a file that is the same in both. An older scanner kept no digest.
  const isSame = isLink ? content === other : content.startsWith(other) || other.startsWith(content)
  return !areOnePackage(a, b) && isOneSystem && !(placementOf(a).sharedPath === 'allowed-if-identical' && isSame)
}
