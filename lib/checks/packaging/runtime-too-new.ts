import { distinct, groupBy } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { comparePep440Versions } from '../../ecosystems/wheel/version-order'
import type { AttributedBuild } from '../../release/attribution'
import type { Consumer } from '../../release/binaries'
import { closureOf, declaresDependencies } from '../../release/installing/relations'
import { resolveName } from '../../release/loading/edges'
import { consumersIn, type Stack } from '../../release/stack'
import { subjectOf, type Observation, type StateCheck } from '../check'
import type { Named } from '../wording'
import { seen } from '../seen'

/** The first GCC whose libstdc++ has GLIBCXX_3.4.N and CXXABI_1.3.N, from its manual's "ABI Policy and Guidelines". */
const FIRST_GCC: Record<string, Record<number, number>> = {
  'GLIBCXX_3.4': {
    21: 5,
    22: 6,
    23: 7,
    24: 7,
    25: 8,
    26: 9,
    27: 9,
    28: 9,
    29: 11,
    30: 12,
    31: 13,
    32: 13,
    33: 14,
    34: 15,
  },
  'CXXABI_1.3': { 9: 5, 10: 6, 11: 7, 12: 9, 13: 11, 14: 13, 15: 14 },
}

interface Runtime {
  name: 'glibc' | 'libstdc++'
  /** The release that first has a symbol version. */
  releaseOf(version: string): string | undefined
}

const RUNTIMES: Runtime[] = [
  {
    name: 'glibc',
    releaseOf: (version) => /^GLIBC_(\d+\.\d+)/.exec(version)?.[1],
  },
  {
    name: 'libstdc++',
    releaseOf(version) {
      const [, series = '', step] = /^(GLIBCXX_3\.4|CXXABI_1\.3)\.(\d+)$/.exec(version) ?? []
      return FIRST_GCC[series]?.[Number(step)]?.toString()
    },
  },
]

function newest(releases: (string | undefined)[]): string | undefined {
  return distinct(releases)
    .filter((each) => each !== undefined)
    .sort(comparePep440Versions)
    .at(-1)
}

/** The oldest release that a package can be installed with. One that names no version makes no claim. */
function floorOf(stack: Stack, build: AttributedBuild, { name, releaseOf }: Runtime): string | undefined {
  const askedBy = ({ manifest, format }: AttributedBuild): (string | undefined)[] =>
    manifest.dependencies.map((relation) => {
      const floor = ecosystemOf({ format }).relations.floorOf(relation, name)
      return floor ? ('release' in floor ? floor.release : releaseOf(floor.symbolVersion)) : undefined
    })
  return newest(askedBy(build)) && newest([...closureOf(stack, build).builds].flatMap(askedBy))
}

function observe(stack: Stack, consumer: Consumer, runtime: Runtime, floor: string): Observation<Kinds>[] {
  const tooNew = [...groupBy(consumer.file.imports.items(), ({ version }) => version)].flatMap(([version, same]) => {
    const release = version === null ? undefined : runtime.releaseOf(version)
    const isTooNew = release && comparePep440Versions(release, floor) > 0
    if (!isTooNew) return []
    const fromSystem = same.filter(({ from }) => !resolveName(stack, from ?? '', consumer))
    return fromSystem.map(({ name }) => ({ symbol: `${name}@${version}`, release }))
  })
  const needed = newest(tooNew.map(({ release }) => release))
  if (needed === undefined) return []
  return [
    {
      subject: subjectOf(consumer),
      kind: 'too-new',
      fields: { name: consumer.name, package: consumer.build.name, runtime: runtime.name, needed, accepted: floor },
      symbols: tooNew.map(({ symbol }) => symbol),
      items: [runtime.name],
      seen: [seen(runtime.name, 'accepts', `>=${floor}`)],
    },
  ]
}

type Kinds = { 'too-new': Named & Record<'package' | 'runtime' | 'needed' | 'accepted', string> }

export const runtimeTooNew: StateCheck<Kinds> = {
  id: 'runtime-too-new',
  title: 'Needs a newer glibc or libstdc++ than it asks for',
  severity: 'blocker',
  explanation:
    "A binary uses symbol versions of glibc or libstdc++ that are newer than the least version that its package's dependencies accept. It installs on such a system, and does not load.",
  kinds: {
    'too-new': {
      message: ({ name, runtime, needed, accepted, package: owner }) =>
        `${name} needs ${runtime} ${needed}, and ${owner} accepts ${accepted}.`,
      remedy: ({ runtime, needed, package: owner = 'the package' }) =>
        `Make ${owner} depend on ${runtime ? `${runtime} ${needed} or later` : 'the version that it needs'}.`,
    },
  },
  reference: 'https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html',
  inspect: (stack, build) =>
    (declaresDependencies(build) ? RUNTIMES : []).flatMap((runtime) => {
      const floor = floorOf(stack, build, runtime)
      return floor === undefined
        ? []
        : consumersIn(stack, build).flatMap((each) => observe(stack, each, runtime, floor))
    }),
}
