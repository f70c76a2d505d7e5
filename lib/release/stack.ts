import { basename } from 'node:path'
import { compareText, groupBy, oncePer } from '../collections'
import { binaryName, librariesOf, programsOf } from '../facts'
import type { Binary, Build, Contents, Library, Program, SideCode } from '../facts'
import { factSet } from '../facts/fact-set'
import { reportedLibrary } from '../facts/reported'
import type { Oversized } from '../facts/schema'
import { attributed, type Attributed, type AttributedBuild } from './attribution'
import { componentNames, knownComponent, sonameStem, type ComponentNames } from '../rocm/components'
import type { PassedOver } from './inputs'
import { FileSystem } from './installing/file-system'
import { Loader, type SearchPath } from './loading/loader'
import type { Policy } from '../policy'
import { rolesIn } from './roles'
import { supersedes } from '../ecosystems'

/** One side of a comparison: a snapshot, or the inputs of `diff`. */
export interface ReleaseFacts extends Contents {
  /** In a partial release, what is absent is "not checked" and never drift. */
  complete: boolean
  narrowedBy?: string[] | undefined
  oversized?: Oversized[] | undefined
  policy: Policy
  /** For inputs that are judged as they were given, and not from a snapshot. */
  passedOver?: PassedOver[]
  /** The IDs of the builds that are here only because the baseline has them, as the surroundings of an upload. */
  borrowed?: ReadonlySet<string>
  /** For the files of a real machine. */
  searchPath?: SearchPath
}

/** A library or a program of a release, with the side code that belongs to it. */
export interface Consumer {
  build: AttributedBuild
  file: Binary
  /** The soname, or else the file name. */
  name: string
  stem: string
  component: string
  /** It is an application's, and no copy of a ROCm library that the application carries. */
  isApplication: boolean
  side: { code: SideCode; build: AttributedBuild }[]
}

/** A library of a release. */
export interface Member extends Consumer {
  file: Library
  /** False where only side files are there, and `file` stands in for the library that they lack. */
  isLibrary: boolean
}

/** A release's packages, resolved against each other. */
export interface Stack extends ReleaseFacts {
  builds: AttributedBuild[]
  componentNames: ComponentNames
  /** Builds that another build's sub-packages have replaced. They are left out of `builds`. */
  superseded: { build: Build; by: Build }[]
  /** Libraries of reports that the release also holds as binaries. They are left out of `members`. */
  outranked: Member[]
  libraries: Member[]
  /** ROCm's own libraries. */
  members: Member[]
  programs: Consumer[]
  /** Every library and program. */
  consumers: Consumer[]
  /** The libraries and programs of applications. */
  applications: Consumer[]
  fileSystem: FileSystem<AttributedBuild>
  loader: Loader<Consumer, Member>
  /**
   * The library that the loader finds for a needed name, or else one that the release holds under that name. Whether
   * that one can be reached is a check of its own, so that one fault does not hide all that lies behind it.
   */
  resolve(name: string, from: Consumer): Member | undefined
}

/** Whether what the release does not hold is absent from it, and not merely unread or left out by a source's selection. */
export function isAllSeen({ complete, narrowedBy, unreadable }: ReleaseFacts): boolean {
  return complete && !narrowedBy && unreadable.length === 0
}

export function stackOf(facts: ReleaseFacts): Stack {
  const names = componentNames(facts.policy.components)
  const superseded = facts.builds.flatMap((build) => {
    const by = facts.builds.find((other) => supersedes(other, build))
    return by ? [{ build, by }] : []
  })
  const roleOf = rolesIn(facts.builds, facts.policy, names)
  const builds = facts.builds
    .filter((build) => !superseded.some((entry) => entry.build === build))
    .map((build) => attributed(build, names, roleOf(build)))
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.architecture, b.architecture))
  const held = builds.flatMap((build) => librariesOf(build).map((library) => memberOf(build, library)))
  const outranked = outrankedAmong(held)
  const libraries = held.filter((member) => !outranked.includes(member))
  const providers = groupBy(
    libraries.flatMap((member) => loadableNames(member, builds)),
    ({ key }) => key,
  )
  const programs = builds.flatMap((build) => programsOf(build).map((file) => programOf(build, file)))
  const consumers = [...libraries, ...programs]
  for (const build of builds) {
    for (const code of build.sideCode) {
      const program = programs.find(({ file }) => file.kpack?.kernelName === code.kernelName)
      const owner = program ?? libraryOwning(code, build, libraries)
      owner.side.push({ code, build })
    }
  }
  const fileSystem = new FileSystem(builds)
  const loader = new Loader<Consumer, Member>(
    fileSystem,
    builds,
    libraries.filter(({ isLibrary, build }) => isLibrary && build.installation),
    facts.searchPath,
  )
  const resolved = oncePer<Consumer, Map<string, Member | undefined>>(() => new Map())
  const byName = (name: string, from: Consumer): Member | undefined => {
    const found = (providers.get(`${from.file.architecture}/${name}`) ?? []).map(({ member }) => member)
    return found.find(({ build }) => build === from.build) ?? found.find((member) => member.name === name) ?? found[0]
  }
  return {
    ...facts,
    fileSystem,
    loader,
    componentNames: names,
    outranked,
    programs,
    builds,
    superseded,
    libraries,
    members: libraries.filter(({ isApplication }) => !isApplication),
    consumers,
    applications: [...libraries, ...programs].filter(({ isApplication }) => isApplication),
    resolve(name, from) {
      const known = resolved(from)
      if (!known.has(name)) known.set(name, loader.search(name, [from]) ?? byName(basename(name), from))
      return known.get(name)
    },
  }
}

/** A report says what a library should hold, and must never stand in for the library where that is at hand. */
function outrankedAmong(libraries: Member[]): Member[] {
  const identity = ({ file, name }: Member): string => `${file.architecture}/${name}`
  const measured = new Set(libraries.filter(({ build }) => build.evidence === 'measured').map(identity))
  return libraries.filter((member) => member.build.evidence !== 'measured' && measured.has(identity(member)))
}

function memberOf(build: AttributedBuild, file: Attributed<Library>): Member {
  const name = binaryName(file)
  const { component } = file
  const isApplication = build.role === 'application' && (component === build.component || !knownComponent(name))
  return { build, file, name, stem: sonameStem(name), component, isApplication, isLibrary: true, side: [] }
}

function programOf(build: AttributedBuild, file: Attributed<Program>): Consumer {
  const name = binaryName(file)
  return {
    build,
    file,
    name,
    stem: name,
    component: file.component,
    isApplication: build.role === 'application',
    side: [],
  }
}

/** A link from another package is followed by file name, since `/lib` and `/usr/lib` are often one folder. */
function loadableNames(member: Member, builds: Build[]): { key: string; member: Member }[] {
  const own = member.build.links.filter((link) => link.library === member.file.path).map((link) => basename(link.name))
  const names = new Set([member.name, basename(member.file.path), ...own])
  for (const { links, binaries } of builds) {
    for (const { name, library } of links) {
      if (names.has(basename(library)) && !binaries.some(({ path }) => path === library)) names.add(name)
    }
  }
  return [...names].map((name) => ({ key: `${member.file.architecture}/${name}`, member }))
}

/** Finds the library that side code belongs to, adding a stand-in to `members` if the release has none. */
function libraryOwning(code: Attributed<SideCode>, build: AttributedBuild, members: Member[]): Member {
  const candidates = members.filter((member) =>
    code.kernelName === null || !member.isLibrary
      ? member.component === code.component
      : member.file.kpack?.kernelName === code.kernelName,
  )
  const fit = (member: Member): number =>
    Number(member.build === build) * 8 +
    Number(member.file.architecture === build.architecture) * 4 +
    Number(member.stem.toLowerCase() === `lib${code.component}`) * 2 +
    Number(member.file.targets.length > 0)
  const [owner] = candidates.sort((a, b) => fit(b) - fit(a))
  if (owner) return owner
  const standIn = { ...memberOf(build, standInLibrary(code.component, build)), isLibrary: false }
  members.push(standIn)
  return standIn
}

function standInLibrary(component: string, { architecture }: Build): Attributed<Library> {
  const knows = { exports: false, weakSymbols: false, symbolVersions: false, gpuCode: false }
  return { ...reportedLibrary({ path: component, architecture, soname: null, exports: factSet([]), knows }), component }
}
