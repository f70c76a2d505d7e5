import { distinct, oncePer } from '../../collections'
import type { Runtime } from '../../ecosystems/ecosystem'
import { comparePep440Versions } from '../../ecosystems/wheel/version-order'
import type { Binary } from '../../facts'
import type { Consumer } from '../../release/binaries'
import { declaresDependencies } from '../../release/installing/relations'
import { floorOf, newest, releaseOf } from '../../release/installing/runtime-floors'
import { resolveName } from '../../release/loading/edges'
import { consumersIn, type Stack } from '../../release/stack'
import { subjectOf, type Observation, type StateCheck } from '../check'
import { seen } from '../seen'
import type { Named } from '../wording'

const RUNTIMES: Runtime[] = ['glibc', 'libstdc++']

const versionsAskedBy = oncePer(({ imports }: Binary) =>
  distinct(imports.items().flatMap(({ version }) => version ?? [])),
)

function observe(stack: Stack, consumer: Consumer, runtime: Runtime, floor: string): Observation<Kinds>[] {
  const tooNew = versionsAskedBy(consumer.file).flatMap((version) => {
    const release = releaseOf(version, runtime)
    const isTooNew = release && comparePep440Versions(release, floor) > 0
    if (!isTooNew) return []
    const same = consumer.file.imports.items().filter((each) => each.version === version)
    const fromSystem = same.filter(({ from }) => !resolveName(stack, from ?? '', consumer))
    return fromSystem.map(({ name }) => ({ symbol: `${name}@${version}`, release }))
  })
  const needed = newest(tooNew.map(({ release }) => release))
  if (needed === undefined) return []
  return [
    {
      subject: subjectOf(consumer),
      kind: 'too-new',
      fields: { name: consumer.name, package: consumer.build.name, runtime, needed, accepted: floor },
      symbols: tooNew.map(({ symbol }) => symbol),
      items: [runtime],
      seen: [seen(runtime, 'accepts', `>=${floor}`)],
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
