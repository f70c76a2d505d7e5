import { sonameStem } from '../../rocm/components'
import { allDependencies, directDependencies } from '../../release/loading/dependencies'
import type { Consumer, Stack } from '../../release/stack'
import { distinct, groupBy, oncePer, sortedDistinct } from '../../collections'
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
  inspect(stack) {
    const mixesOf = oncePer((consumer: Consumer) => mixesIn(stack, consumer))
    return stack.consumers.flatMap((consumer) => {
      // Only the library in which the two versions meet is named, not everything above it.
      const inherited = directDependencies(stack, consumer)
        .filter((member) => !allDependencies(stack, member).some((each) => each === consumer))
        .flatMap((member) => mixesOf(member).map(String))
      const mixes = mixesOf(consumer).filter((names) => !inherited.includes(String(names)))
      if (mixes.length === 0) return []
      const chain = [consumer, ...allDependencies(stack, consumer)]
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
function mixesIn(stack: Stack, consumer: Consumer): string[][] {
  const loaded = [consumer, ...allDependencies(stack, consumer)].flatMap((each) =>
    each.file.needed.map((name) => stack.resolve(name, each)?.name ?? name),
  )
  const ofRocm = allDependencies(stack, consumer).flatMap(({ isApplication, name, file }) =>
    isApplication ? [] : [name, ...file.needed],
  )
  return [...groupBy(sortedDistinct(loaded), sonameStem).values()].filter(
    (names) => names.length > 1 && (!consumer.isApplication || names.some((name) => ofRocm.includes(name))),
  )
}
