// A release's packages in runs of neighbours, so that what is collected from all of them is redone only near a change.
import { oncePer } from '../collections'
import { contentHash } from '../facts/fact-set'
import { derived, type Scope } from '../memo'

export type Listing = Scope & { builds: { name: string }[] }
type BuildOf<S extends Listing> = S['builds'][number]

/** One name in 16. It goes by the name alone, so that a package which comes or goes moves no other run's ends. */
const startsRun = oncePer(({ name }: BuildOf<Listing>) => contentHash(name).startsWith('0'))

/** Each run under its first package. */
const runsOf = derived(({ builds }: Listing) => {
  const runs = new Map<BuildOf<Listing>, Listing['builds']>()
  let run: Listing['builds'] = []
  for (const build of builds) {
    if (runs.size === 0 || startsRun(build)) runs.set(build, (run = []))
    run.push(build)
  }
  return runs
})

const runFrom = derived((stack: Listing, first: BuildOf<Listing>) => runsOf(stack).get(first) ?? [])

/** One value for each run, in the release's order. A run that reads the same as before keeps its value. */
export function perRun<S extends Listing, T>(compute: (stack: S, builds: BuildOf<S>[]) => T): (stack: S) => T[] {
  const valueOf = derived((stack: S, first: BuildOf<S>) => compute(stack, runFrom(stack, first)))
  return (stack) => Array.from(runsOf(stack).keys(), (first) => valueOf(stack, first))
}
