import { sortedDistinct } from '../collections'
import type { AttributedBuild } from '../release/attribution'
import type { Member } from '../release/binaries'
import { buildsNamed, consumersIn, membersIn, type Stack } from '../release/stack'
import { derivedAgainst, type BinaryPair, type Pair, type Sides } from './pair'
import { accountsFor, isOfRocm, pairsWith } from './pairing'

/** What became of the binaries of some packages. A pair counts for the package that holds it now. */
interface Changes {
  oldBuilds: AttributedBuild[]
  builds: AttributedBuild[]
  /** ROCm's libraries. */
  pairs: Pair[]
  /** Programs and the libraries of applications, of which only the GPU code is compared. */
  programs: BinaryPair[]
  added: Member[]
  removed: Member[]
  /** Libraries whose package the release does not hold or could not read, and may still have. */
  onlyInBaseline: Member[]
  /** The same for the baseline. */
  onlyInRelease: Member[]
}

export interface Comparison extends Sides, Changes {}

/** The packages of either side. */
export function packageNames({ before, after }: Sides): string[] {
  return sortedDistinct([...before.builds, ...after.builds].map(({ name }) => name))
}

const changesIn = derivedAgainst((sides, name: string): Changes => {
  const { before, after } = sides
  const oldBuilds = buildsNamed(before, name)
  const builds = buildsNamed(after, name)
  const unpaired = (side: keyof Sides, own: AttributedBuild[]): Member[] =>
    own.flatMap((build) => membersIn(sides[side], build)).filter((each) => !pairsWith(sides, side, each)[0])
  const older = unpaired('before', oldBuilds)
  const newer = unpaired('after', builds)
  const all = builds.flatMap((build) => consumersIn(after, build)).flatMap((each) => pairsWith(sides, 'after', each))
  return {
    oldBuilds,
    builds,
    pairs: all.filter((pair): pair is Pair => isOfRocm(pair)),
    programs: all.filter((pair) => !isOfRocm(pair)),
    added: newer.filter(({ build }) => accountsFor(before, build)),
    removed: older.filter(({ build }) => accountsFor(after, build)),
    onlyInBaseline: older.filter(({ build }) => !accountsFor(after, build)),
    onlyInRelease: newer.filter(({ build }) => !accountsFor(before, build)),
  }
})

export function comparePackage(sides: Sides, name: string): Comparison {
  return { before: sides.before, after: sides.after, ...changesIn(sides, name) }
}

export function compare(before: Stack, after: Stack): Comparison {
  const sides = { before, after }
  const parts = packageNames(sides).map((name) => changesIn(sides, name))
  const all = <List extends keyof Changes>(list: List): Changes[List] =>
    parts.flatMap((part): unknown[] => part[list]) as Changes[List]
  return {
    ...sides,
    oldBuilds: before.builds,
    builds: after.builds,
    pairs: all('pairs'),
    programs: all('programs'),
    added: all('added'),
    removed: all('removed'),
    onlyInBaseline: all('onlyInBaseline'),
    onlyInRelease: all('onlyInRelease'),
  }
}
