import { ecosystemOf } from '.'
import { hasExactRelations, type Build } from '../facts'

/** Whether the package manager refuses to have `other` installed beside `build`, for what `build` says. */
export function rulesOut(build: Build, other: Build): boolean {
  const { isMetBy, covers, namesIn, offersOf } = ecosystemOf(build).relations
  const { conflicts, breaks, obsoletes, constrains } = build.relations
  if (!hasExactRelations(build))
    return conflicts.flatMap(namesIn).some((name) => offersOf(other).some((offer) => offer.name === name))
  return (
    [...conflicts, ...breaks].some((relation) => isMetBy(relation, other)) ||
    obsoletes.some((relation) => covers(relation, other)) ||
    constrains.some((relation) => namesIn(relation).includes(other.name) && !covers(relation, other))
  )
}

/** Whether `build` rules out this version of `other`, or replaces it. */
export function displaces(build: Build, other: Build): boolean {
  const { covers } = ecosystemOf(build).relations
  return rulesOut(build, other) || build.relations.replaces.some((relation) => covers(relation, other))
}
