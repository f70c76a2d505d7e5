// The libraries and programs of a release's packages. Each stays the same object while its package and its side code do.
import { byPath, compareText, groupBy, oncePer } from '../collections'
import { binaryName, librariesOf, programsOf, type Binary, type Library, type SideCode } from '../facts'
import { factSet } from '../facts/fact-set'
import { reportedLibrary } from '../facts/reported'
import { isSameList } from '../memo'
import { knownComponent, sonameStem } from '../rocm/components'
import type { Attributed, AttributedBuild } from './attribution'
import { inReleaseOrder } from './lookup'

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
  side: Side[]
}

interface Side {
  code: Attributed<SideCode>
  build: AttributedBuild
}

/** A library of a release. */
export interface Member extends Consumer {
  file: Library
  /** False where only side files are there, and `file` stands in for the library that they lack. */
  isLibrary: boolean
}

export function isMember(consumer: Consumer): consumer is Member {
  return consumer.file.kind === 'library'
}

/** Libraries before programs, as in `Stack.consumers`. */
export function inBinaryOrder(a: Consumer, b: Consumer): number {
  return compareText(a.file.kind, b.file.kind) || inReleaseOrder(a.build, b.build) || byPath(a.file, b.file)
}

function memberOf(build: AttributedBuild, file: Attributed<Library>): Member {
  const name = binaryName(file)
  const { component } = file
  const isApplication = build.role === 'application' && (component === build.component || !knownComponent(name))
  return { build, file, name, stem: sonameStem(name), component, isApplication, isLibrary: true, side: [] }
}

const heldBy = oncePer((build: AttributedBuild): Consumer[] => [
  ...librariesOf(build).map((file) => memberOf(build, file)),
  ...programsOf(build).map((file) => {
    const name = binaryName(file)
    const isApplication = build.role === 'application'
    return { build, file, name, stem: name, component: file.component, isApplication, side: [] }
  }),
])

const sidesOf = oncePer((build: AttributedBuild): Side[] => build.sideCode.map((code) => ({ code, build })))

const standInFor = oncePer(({ code: { component }, build }: Side): Member => {
  const knows = { exports: false, weakSymbols: false, symbolVersions: false, gpuCode: false }
  const { architecture } = build
  const file = reportedLibrary({ path: component, architecture, soname: null, exports: factSet([]), knows })
  return { ...memberOf(build, { ...file, component }), isLibrary: false }
})

const variantsOf = oncePer<Consumer, WeakRef<Consumer>[]>(() => [])

function withSide(consumer: Consumer, side: Side[]): Consumer {
  const variants = variantsOf(consumer)
  const known = variants.map((each) => each.deref()).find((each) => isSameList(each?.side, side))
  if (known) return known
  const made = { ...consumer, side }
  variants.splice(0, Infinity, ...variants.filter((each) => each.deref()), new WeakRef(made))
  return made
}

/** A report says what a library should hold, and must never stand in for the library where that is at hand. */
function outrankedAmong(builds: AttributedBuild[]): Member[] {
  const librariesBy = (isMeasured: boolean): Member[] =>
    builds.flatMap((build) => ((build.evidence === 'measured') === isMeasured ? heldBy(build).filter(isMember) : []))
  const identity = ({ file, name }: Member): string => `${file.architecture}/${name}`
  const reported = librariesBy(false)
  const measured = new Set(reported.length > 0 ? librariesBy(true).map(identity) : [])
  return reported.filter((member) => measured.has(identity(member)))
}

/** The side code of each binary. Code that belongs to none of them gets a stand-in for its library. */
function sideCodeByOwner(builds: AttributedBuild[], held: Consumer[]): Map<Consumer, Side[]> {
  const owned = new Map<Consumer, Side[]>()
  const sides = builds.flatMap(sidesOf)
  const components = new Set(sides.map(({ code }) => code.component))
  const libraries = groupBy(
    held.filter((each): each is Member => components.has(each.component) && isMember(each)),
    ({ component }) => component,
  )
  const packed = groupBy(
    held.filter(({ file }) => file.kpack),
    ({ file }) => file.kpack?.kernelName,
  )
  const standIns: Member[] = []
  for (const side of sides) {
    const { code, build } = side
    const named: Consumer[] =
      (code.kernelName === null ? libraries.get(code.component) : packed.get(code.kernelName)) ?? []
    const fit = (each: Consumer): number =>
      !isMember(each)
        ? 16
        : Number(each.build === build) * 8 +
          Number(each.file.architecture === build.architecture) * 4 +
          Number(each.stem.toLowerCase() === `lib${code.component}`) * 2 +
          Number(each.file.targets.length > 0)
    const [best] = [...named, ...standIns.filter(({ component }) => component === code.component)].sort(
      (a, b) => fit(b) - fit(a),
    )
    if (!best) standIns.push(standInFor(side))
    const owner = best ?? standInFor(side)
    owned.set(owner, [...(owned.get(owner) ?? []), side])
  }
  return owned
}

export function binariesIn(builds: AttributedBuild[]): {
  byBuild: Map<AttributedBuild, Consumer[]>
  outranked: Member[]
} {
  const outranked = outrankedAmong(builds)
  const byBuild = new Map(builds.map((build) => [build, heldBy(build)]))
  for (const member of outranked)
    byBuild.set(member.build, byBuild.get(member.build)?.filter((each) => each !== member) ?? [])
  for (const [owner, side] of sideCodeByOwner(builds, ([] as Consumer[]).concat(...byBuild.values()))) {
    const own = byBuild.get(owner.build) ?? []
    byBuild.set(
      owner.build,
      own.toSpliced(own.includes(owner) ? own.indexOf(owner) : own.length, 1, withSide(owner, side)),
    )
  }
  return { byBuild, outranked }
}
