import { knownBuild as storedInFull } from '@/lib/db/builds'
import { abidwFault } from '@/lib/facts/wants'
import { findAbidw } from './dwarf/abidw'

/** A stored build, unless this machine might now read the DWARF that its scan had to leave. */
export const knownBuild: typeof storedInFull = async (...query) => {
  const build = await storedInFull(...query)
  return build && !(abidwFault(build) && findAbidw()) ? build : null
}
