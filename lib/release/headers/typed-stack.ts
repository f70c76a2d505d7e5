import type { Build } from '../../facts'
import { isSameList } from '../../memo'
import { stackOf, type ReleaseFacts, type Stack } from '../stack'

/** Gives each build the types that its headers declare in a release. One that has them already comes back as it is. */
export type WithTypes = (release: Stack) => Promise<Build[]>

export async function typedStack(
  facts: ReleaseFacts,
  withTypes: WithTypes,
  similar: Stack | null = null,
): Promise<Stack> {
  const untyped = stackOf(facts, similar)
  const builds = await withTypes(untyped)
  return isSameList(builds, facts.builds) ? untyped : stackOf({ ...facts, builds }, similar ?? untyped)
}
