import type { Build } from '../facts'
import type { Offer, Related, Relation } from './relation'

/** Below zero if `a` is the older. A total order on any text, since a version is whatever an input states. */
export type VersionOrder = (a: string, b: string) => number

export type Formatted = Pick<Build, 'format'>

/** The rules of one package manager. */
export interface Ecosystem {
  name: string
  /** By `Build.format`: its packages, and the reports that describe them. */
  formats: Record<string, Placement>
  versions: Versions
  relations: Relations
  scripts?: ScriptOrder
  /** Absent where nothing upgrades its packages. */
  upgrades?: Upgrades
  /** The interpreters that every system has, and that no package declares. */
  essentialCommands?: string[]
  /** `python3` and `python3.12` are packages of their own, and neither gives the command `python`. */
  namesPythonByVersion?: true
  /** The versions of Python that a package is for, where its relations can turn on them. */
  pythonsOf?(build: Build): string[]
  /** Where the package manager picks among the builds of one version by the machine. */
  machinesOf?(build: Build): Machines | undefined
  /** The optional sets of dependencies that a user can ask for along with a package. */
  extrasOf?(build: Build): string[]
  /** Whether ROCm's packages have the version of the ROCm release, and not that of their own project. */
  isVersionedAsRocm?(build: Formatted): boolean
  /** Whether a build stands for a whole source package, and is named after it. */
  isSourcePackage?(build: Formatted): boolean
  /** The version of the source package that it was built from, where that is known. */
  sourceVersionOf?(build: Build): string | undefined
  /** Whether a report knows of all the files of its package, and not only of its libraries. */
  reportsAllFiles?(build: Build): boolean
  /** The builds that a release still lists, though one of another name has taken their place. */
  superseded?(builds: Build[]): { build: Build; by: Build }[]
}

/** The machines that a build installs on. Each trait, such as the Python, lists what will do, or is empty if all will. */
export interface Machines {
  title: string
  traits: string[][]
}

/** Versions are spelled as in `Build.version`. */
export interface Versions {
  compare: VersionOrder
  /** Only where `compare` means nothing between two source packages. */
  compareAcrossSources?: VersionOrder
  /** Whether headers of one version describe a library of another. */
  isSameRelease(ofHeaders: string, ofLibrary: string): boolean
}

export type Runtime = 'glibc' | 'libstdc++' | 'libgcc'

type RuntimeFloor = { release: string } | { symbolVersion: string }

/** A relation is one entry of a package's dependencies, provides or conflicts, as its manifest spells it. */
export interface Relations {
  /** Null if it is malformed. */
  parse(relation: string): Relation | null
  offersOf(related: Related): Offer[]
  /** Whether a package, by its name or by what it provides, is what a dependency, a conflict or a break names. */
  isMetBy(relation: string, related: Related): boolean
  /** The same by its own name and version alone, as for Replaces and Obsoletes. */
  covers(relation: string, related: Related): boolean
  /** The packages that hold each, today's name first. */
  runtimes: Partial<Record<Runtime, string[]>>
  plainName(name: string): string
  /** The names that other packages can satisfy it under, each alternative included. */
  namesIn(relation: string): string[]
  /** The same without qualifiers, to look up among the names of projects: `liba.so.1` for `liba.so.1()(64bit)`. */
  plainNamesIn(relation: string): string[]
  /** The package that it ties to one version. */
  pinnedBy(relation: string): string | null
  /** The least glibc or libstdc++ that it accepts. */
  floorOf(relation: string, runtime: Runtime): RuntimeFloor | null
}

/** How a build's files come to lie on a machine. */
export interface Placement {
  /** At their own paths, below a prefix that an environment's packages share, or wherever the user has them. */
  root: 'system' | 'environment' | 'anywhere'
  /** A package manager installs what it declares, and that is all that it can count on. */
  installsDependencies: boolean
  /** What becomes of a path that two packages ship. */
  sharedPath: 'refused' | 'allowed-if-identical' | 'overwritten'
  /** It does not follow a link to a folder, as dpkg does, and so such a link is a path like any other. */
  refusesFolderLinks?: true
  /** The links of every system, below which a package can therefore ship nothing. */
  systemLinks?: string[]
  /** Headers come apart from their library. */
  splitsHeaders: boolean
  /** What is installed as the archive has it: owners and modes, or modes alone. Otherwise the installer sets both. */
  keeps?: 'owners' | 'modes'
  /** An owner's number counts, and not its name. */
  ownsByNumber?: boolean
  /** A folder that is there already gets the package's owner and mode too. */
  resetsFolders?: boolean
  /** For what has no manifest: a tree that is used as it is, one file without what lay beside it, or the rest of an image. */
  unpackaged?: 'bundle' | 'file' | 'system'
  /** Its top is Python's site-packages. */
  isSitePackages?: true
  /** It was read as it is installed in a container image, so no script and no ldconfig is still to run. */
  isInImage?: boolean
  /** It is read where it lies, and so may be an installation in use that rightly names other places on its machine. */
  isReadInPlace?: boolean
}

export interface ScriptCall {
  of: 'old' | 'new'
  hook: string
  /** The function to call, where one script holds them all. */
  entry?: string
  /** Null for one that is not known. */
  args: (string | null)[]
  /** The package manager only warns if it fails. */
  mayFail?: true
  isConditional?: boolean
  /** What is tried if it fails. */
  fallback?: ScriptCall
}

export type Step = ScriptCall | 'unpack' | 'remove-old'

/** What the package manager does to one package, given its versions. */
export interface ScriptOrder {
  install(version: string): Step[]
  upgrade(old: string, next: string): Step[]
  /** What can stop a removal, before any file goes. */
  removal?: ScriptCall
  /** How a packager keeps a path through an upgrade. */
  guard: string
  /** Its `/bin/sh` knows none of bash's extensions. */
  shIsDash?: true
  /** Absent where it always runs ldconfig. Otherwise it does so only for a package with a path that starts like one of these. */
  runsLdconfigFor?: string[]
}

interface Upgrades {
  /**
   * `unpack-each`: one package at a time, each checked against what is installed just then.
   * `transaction`: the packages that are asked for, and what they need, are checked together.
   * `whole-system`: the same, and all packages are upgraded at once.
   * `reinstall-each`: one at a time, each removed and installed again, with no check.
   */
  order: 'unpack-each' | 'transaction' | 'whole-system' | 'reinstall-each'
  /** What a package declares to take paths over from this version of another. */
  takingOver(name: string, version: string): string
  /** What a version shows of the distro that built it. */
  distroOf?(version: string): string | undefined
}
