import { posix } from 'node:path'
import { groupBy, once, oncePer, oncePerText } from '../../collections'
import type { Build, File } from '../../facts'
import { belowCondaPrefix, isBundle, rocmPrefixOf } from './places'

/** As many as Linux follows. */
const MOST_LINKS = 40
/** The folders that are links into /usr on today's systems. */
const MERGED = /^(s?bin|lib(32|64)?)(\/|$)/
/** Names that any prefix has, and that so do not tell which one is meant. */
const COMMON_NAME = /^(s?bin|lib(32|64|exec)?|include|share|etc|usr|opt|llvm)$/

export interface Link<B> {
  build: B
  path: string
  target: string
}

/**
 * The packages of a release as they lie once installed. Paths have no leading slash. Packages that can be unpacked
 * anywhere are taken to share one folder, as the parts of an SDK or of a conda environment do.
 */
export class FileSystem<B extends Build> {
  readonly links: Map<string, [Link<B>, ...Link<B>[]]>
  /** AMD's rocm-core makes /opt/rocm lead to the versioned prefix. */
  private readonly rocmPrefix: string | undefined
  private readonly linkedFolders: Set<string>

  constructor(private readonly builds: B[]) {
    const links = builds.flatMap((build) => (build.installation?.symlinks ?? []).map((link) => ({ build, ...link })))
    this.links = groupBy(links, ({ path }) => path)
    const known = [...this.links.keys(), ...builds.flatMap(({ binaries }) => binaries.map(({ path }) => path))]
    const prefixes = new Set(known.map(rocmPrefixOf))
    this.rocmPrefix = prefixes.has('opt/rocm') ? undefined : ([...prefixes].find(Boolean) ?? undefined)
    this.linkedFolders = foldersOf(known)
  }

  /** Reading these takes the lists of files, which only the checks load. */
  readonly files = once(() =>
    groupBy(
      this.builds.flatMap((build) => (build.installation?.files.items() ?? []).map((file) => ({ build, file }))),
      ({ file }) => file.name,
    ),
  )

  private readonly folders = once(() => foldersOf([...this.files().keys(), ...this.links.keys()]))

  /** Where a bundle expects to lie, as its absolute run paths tell: `/opt/rocm-6.4.1` for a copy of that folder. */
  private readonly homeOf = oncePer((build: Build): string | undefined => {
    const elements = isBundle(build) ? build.binaries.flatMap(({ runpath }) => runpath ?? []) : []
    for (const steps of elements.filter((each) => each.startsWith('/')).map((each) => each.split('/'))) {
      const at = steps.findIndex(
        (step, index) =>
          index > 1 &&
          this.linkedFolders.has(steps.slice(index).join('/')) &&
          (!COMMON_NAME.test(step) || (steps[index - 1] === build.name && /rocm/i.test(build.name))),
      )
      if (at > 0 && !this.linkedFolders.has(steps.slice(1).join('/'))) return steps.slice(0, at).join('/')
    }
    return undefined
  })

  /** A bundle without run paths, such as one of headers, lies where the others do. */
  private readonly sharedHome = once(() => this.builds.map((build) => this.homeOf(build)).find(Boolean))

  /** An absolute path that a package names, as a path here. */
  locate(absolute: string, build: Build): string {
    const home = this.homeOf(build) ?? (isBundle(build) ? this.sharedHome() : undefined)
    const below = home !== undefined && `${absolute}/`.startsWith(`${home}/`) ? absolute.slice(home.length) : absolute
    return belowCondaPrefix(absolute) ?? below.replace(/^\/+/, '')
  }

  /** Whether an absolute path lies in a part of the machine that the release itself is installed in, as a Spack store. */
  isOwnGround(absolute: string, build: Build): boolean {
    const path = this.locate(absolute, build)
    const top = path.split('/').slice(0, 3)
    return `/${path}` !== absolute || (top.length === 3 && this.linkedFolders.has(top.join('/')))
  }

  /** A path with its links followed, and the links on the way. Null where they loop, or lead above the top. */
  readonly follow = oncePerText((path: string): { path: string; links: Link<B>[] } | null => {
    const links: Link<B>[] = []
    const ahead = path.split('/').reverse()
    let here = ''
    for (let step = ahead.pop(); step !== undefined; step = ahead.pop()) {
      if (step === '' || step === '.') continue
      if (step === '..' && here === '') return null
      const next = step === '..' ? parentOf(here) : this.canonical(here ? `${here}/${step}` : step)
      const [link] = (step !== '..' && this.links.get(next)) || []
      if (!link) here = next
      else if (links.push(link) > MOST_LINKS) return null
      else {
        const isAbsolute = link.target.startsWith('/')
        if (isAbsolute) here = ''
        ahead.push(...(isAbsolute ? this.locate(link.target, link.build) : link.target).split('/').reverse())
      }
    }
    return { path: here, links }
  })

  private canonical(path: string): string {
    if (path === 'opt/rocm') return this.rocmPrefix ?? path
    return MERGED.test(path) &&
      !path.includes('/') &&
      !this.linkedFolders.has(path) &&
      !this.links.has(path) &&
      this.linkedFolders.has('usr')
      ? `usr/${path}`
      : path
  }

  /** The packages that hold a file at a path without links in it. */
  holders(path: string): { build: B; file: File }[] {
    return this.files().get(path) ?? []
  }

  exists(path: string): boolean {
    return [path, this.follow(path)?.path].some(
      (each) => each !== undefined && (this.files().has(each) || this.folders().has(each)),
    )
  }
}

export function parentOf(path: string): string {
  return posix.dirname(`/${path}`).slice(1)
}

function foldersOf(paths: string[]): Set<string> {
  const folders = new Set([''])
  for (const path of paths) {
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder)
  }
  return folders
}
