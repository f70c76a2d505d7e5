// The packages of a release as they lie once installed. Paths have no leading slash. Packages that can be unpacked
// anywhere are taken to share one folder, as the parts of an SDK or of a conda environment do.
import { posix } from 'node:path'
import { distinct, oncePer } from '../../collections'
import type { File } from '../../facts'
import { derived } from '../../memo'
import { whyPathAbsent } from '../absence'
import type { AttributedBuild } from '../attribution'
import { lookup } from '../lookup'
import { buildsBy, gathered, type Stack } from '../stack'
import { belowCondaPrefix, isBundle, isSystemPackage, rocmPrefixOf } from './places'

/** As many as Linux follows. */
export const MOST_LINKS = 40
/** The folders that are links into /usr on today's systems. */
export const MERGED = /^(s?bin|lib(32|64)?)$/
/** Names that any prefix has, and that so do not tell which one is meant. */
const COMMON_NAME = /^(s?bin|lib(32|64|exec)?|include|share|etc|usr|opt|llvm)$/

export interface Link {
  build: AttributedBuild
  path: string
  target: string
}

export const linksOf = oncePer((build: AttributedBuild): Link[] =>
  (build.installation?.symlinks ?? []).map((link) => ({ build, ...link })),
)

/** Reading these takes the lists of files, which only the checks load. */
export const filesHeldBy = oncePer((build: AttributedBuild): { build: AttributedBuild; file: File }[] =>
  (build.installation?.files.items() ?? []).map((file) => ({ build, file })),
)

const ownLinks = (_: Stack, build: AttributedBuild): Link[] => linksOf(build)
export const linksAt = lookup(ownLinks, ({ path }) => [path])
export const linksNamed = lookup(ownLinks, ({ path }) => [posix.basename(path)])

/** Those that its install scripts make, or may. */
export const scriptedLinksOf = oncePer((build: AttributedBuild): (Link & { isSure: boolean })[] =>
  (build.installation?.scripts?.links ?? []).map((link) => ({ build, ...link })),
)
export const scriptedLinksAt = lookup(
  (_: Stack, build) => scriptedLinksOf(build),
  ({ path }) => [path],
)

/** The packages that hold a file at a path without links in it. */
export const holdersOf = lookup(
  (_: Stack, build) => filesHeldBy(build),
  ({ file }) => [file.name],
)

export function parentOf(path: string): string {
  return posix.dirname(`/${path}`).slice(1)
}

type Holders = (stack: Stack, folder: string) => AttributedBuild[]

function byFolder(pathsOf: (build: AttributedBuild) => readonly string[]): Holders {
  return buildsBy((build) => {
    const folders = new Set([''])
    for (const path of pathsOf(build))
      for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder)
    return folders
  })
}

function folderTest(holders: Holders): (stack: Stack, path: string) => boolean {
  return derived((stack: Stack, path: string) => path === '' || holders(stack, path).length > 0)
}

const pathsOf = (items: { path: string }[]): string[] => items.map(({ path }) => path)
const holdsLinkOrBinary = folderTest(byFolder((build) => pathsOf([...linksOf(build), ...build.binaries])))

/** The packages that hold something below a folder. */
export const packagesBelow = byFolder((build) => [
  ...(build.installation?.files.names() ?? []),
  ...pathsOf(linksOf(build)),
])
const isFolder = folderTest(packagesBelow)

const prefixesOf = (items: { path: string }[]): string[] =>
  distinct(items.flatMap(({ path }) => rocmPrefixOf(path) ?? []))
const prefixesOfLinks = gathered((_, build) => prefixesOf(linksOf(build)))
const prefixesOfBinaries = gathered((_, build) => prefixesOf(build.binaries))

/** A bundle has no scripts, and whoever unpacks it makes the link. */
const mayLinkPrefix = buildsBy((build) => {
  const { scripts, scriptedPaths = [] } = build.installation ?? {}
  return !isSystemPackage(build) || !scripts?.isFollowed || scriptedPaths.includes('/opt/rocm') ? [true] : []
})

/** AMD's rocm-core makes /opt/rocm lead to the versioned prefix. That is taken for granted only where it could not be seen. */
const rocmPrefix = derived((stack: Stack): string => {
  const isSeen = whyPathAbsent(stack) === 'absent' && !mayLinkPrefix(stack, true)[0]
  if (isSeen || scriptedLinksAt(stack, 'opt/rocm')[0]) return 'opt/rocm'
  const prefixes = [...prefixesOfLinks(stack), ...prefixesOfBinaries(stack)]
  return prefixes.includes('opt/rocm') ? 'opt/rocm' : (prefixes[0] ?? 'opt/rocm')
})

/** Where a bundle expects to lie, as its absolute run paths tell: `/opt/rocm-6.4.1` for a copy of that folder. */
const homeOf = derived((stack: Stack, build: AttributedBuild): string | undefined => {
  const elements = isBundle(build) ? build.binaries.flatMap(({ runpath }) => runpath ?? []) : []
  for (const steps of elements.filter((each) => each.startsWith('/')).map((each) => each.split('/'))) {
    const at = steps.findIndex(
      (step, index) =>
        index > 1 &&
        holdsLinkOrBinary(stack, steps.slice(index).join('/')) &&
        (!COMMON_NAME.test(step) || (steps[index - 1] === build.name && /rocm/i.test(build.name))),
    )
    if (at > 0 && !holdsLinkOrBinary(stack, steps.slice(1).join('/'))) return steps.slice(0, at).join('/')
  }
  return undefined
})

const homes = gathered((stack, build) => [homeOf(stack, build) || []].flat())

/** An absolute path that a package names, as a path here. A bundle without run paths lies where the others do. */
export function locate(stack: Stack, absolute: string, build: AttributedBuild): string {
  const home = isBundle(build) ? (homeOf(stack, build) ?? homes(stack)[0]) : undefined
  const below = home !== undefined && `${absolute}/`.startsWith(`${home}/`) ? absolute.slice(home.length) : absolute
  return belowCondaPrefix(absolute) ?? below.replace(/^\/+/, '')
}

/** Whether an absolute path lies in a part of the machine that the release itself is installed in, as a Spack store. */
export function isInInstallPrefix(stack: Stack, absolute: string, build: AttributedBuild): boolean {
  const path = locate(stack, absolute, build)
  const top = path.split('/').slice(0, 3)
  return `/${path}` !== absolute || (top.length === 3 && holdsLinkOrBinary(stack, top.join('/')))
}

function canonical(stack: Stack, path: string): string {
  if (path === 'opt/rocm') return rocmPrefix(stack)
  const isMerged =
    MERGED.test(path) && !holdsLinkOrBinary(stack, path) && !linksAt(stack, path)[0] && holdsLinkOrBinary(stack, 'usr')
  return isMerged ? `usr/${path}` : path
}

function linkAt(stack: Stack, path: string): Link | undefined {
  const [scripted] = scriptedLinksAt(stack, path)
  return linksAt(stack, path)[0] ?? (scripted && !holdsLinkOrBinary(stack, path) ? scripted : undefined)
}

/** A path with its links followed, and the links on the way. Null where they loop, or lead above the top. */
export const followLinks = derived((stack: Stack, path: string): { path: string; links: Link[] } | null => {
  const links: Link[] = []
  const ahead = path.split('/').reverse()
  let here = ''
  for (let step = ahead.pop(); step !== undefined; step = ahead.pop()) {
    if (step === '' || step === '.') continue
    if (step === '..' && here === '') return null
    const next = step === '..' ? parentOf(here) : canonical(stack, here ? `${here}/${step}` : step)
    const link = step === '..' ? undefined : linkAt(stack, next)
    if (!link) here = next
    else if (links.push(link) > MOST_LINKS) return null
    else {
      const isAbsolute = link.target.startsWith('/')
      if (isAbsolute) here = ''
      ahead.push(...(isAbsolute ? locate(stack, link.target, link.build) : link.target).split('/').reverse())
    }
  }
  return { path: here, links }
})

export function realPath(stack: Stack, path: string): string | undefined {
  return followLinks(stack, path)?.path
}

export function pathExists(stack: Stack, path: string): boolean {
  return [path, realPath(stack, path)].some(
    (each) => each !== undefined && (holdersOf(stack, each).length > 0 || isFolder(stack, each)),
  )
}
