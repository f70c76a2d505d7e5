import { distinct, groupBy, sortedDistinct } from '../../collections'
import { derived } from '../../memo'
import type { Consumer } from '../../release/binaries'
import { directDependencies, loadOf } from '../../release/loading/graph'
import { consumersIn, type Stack } from '../../release/stack'
import { sonameStem } from '../../rocm/components'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

type Kinds = { mixed: Named & { mixes: { sonames: string[] }[] } }

export const mixedVersions: StateCheck<Kinds> = {
  id: 'mixed-versions',
  title: 'Two versions in one process',
  severity: 'warning',
  explanation:
    'Loading this library loads two LLVMs, or two versions of another library. Their global state and symbols collide, which often ends in a crash at start-up.',
  kinds: {
    mixed: {
      message: ({ name, mixes }) => `${name} loads ${mixes.map(({ sonames }) => listed(sonames)).join('; ')} together.`,
      remedy: ({ name = 'the binary', items }) =>
        `Build ${name} and the libraries that it loads against one version of ${listed(distinct(items?.map(sonameStem) ?? ['each library']))}.`,
      owner: (source) => ({
        remedy: `If programs crash at start-up, get a build of ${source} against one version of these.`,
      }),
    },
  },
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  onApplications: 'warning',
  inspect(stack, build) {
    return consumersIn(stack, build).flatMap((consumer) => {
      if (mixesIn(stack, consumer).length === 0) return []
      // Only the library in which the two versions meet is named, not everything above it.
      const inherited = directDependencies(stack, consumer)
        .filter((member) => !loadOf(stack, member).libraries.some((each) => each === consumer))
        .flatMap((member) => mixesIn(stack, member).map(String))
      const mixes = mixesIn(stack, consumer).filter((names) => !inherited.includes(String(names)))
      if (mixes.length === 0) return []
      const chain = [consumer, ...loadOf(stack, consumer).libraries]
      const usersOf = (name: string): string[] =>
        chain.filter(({ file }) => file.needed.includes(name)).map((user) => user.name)
      return {
        subject: subjectOf(consumer),
        kind: 'mixed',
        fields: { name: consumer.name, mixes: mixes.map((sonames) => ({ sonames })) },
        items: mixes.flat(),
        details: mixes.flat().map((name) => `${name} is needed by ${listed(usersOf(name)) || 'dlopen'}`),
      }
    })
  },
}

/** Groups of sonames of one stem on a consumer's chain. A compatibility symlink counts as the library that it leads to. */
const mixesIn = derived((stack: Stack, consumer: Consumer): string[][] => {
  const { edges, libraries } = loadOf(stack, consumer)
  const loaded = edges.flatMap(({ kind, library, name }) => (kind === 'linked' ? (library?.name ?? name) : []))
  const isOfRocm = (soname: string): boolean =>
    libraries.some(({ isApplication, name, file }) => !isApplication && [name, ...file.needed].includes(soname))
  return [...groupBy(sortedDistinct(loaded), sonameStem).values()].filter(
    (names) => names.length > 1 && (!consumer.isApplication || names.some(isOfRocm)),
  )
})
