import type { Stack } from '../release/stack'
import { CHECKS } from '../checks'
import type { Observation, StateCheck } from '../checks/check'
import { groupBy, oncePer } from '../collections'
import { covers, findingsOf, type Finding } from './findings'

const inspected = oncePer((stack: Stack) => oncePer((check: StateCheck) => check.inspect(stack)))

/** With `like`, only the checks of those findings run. */
export function inspections(stack: Stack, like?: Finding[]): { check: StateCheck; observations: Observation[] }[] {
  return CHECKS.filter((check) => 'inspect' in check)
    .filter(({ id }) => like?.some(({ check }) => check === id) ?? true)
    .map((check) => ({ check, observations: inspected(stack)(check) }))
}

/** What a release shows by itself, with no baseline. */
export function stateFindings(stack: Stack, like?: Finding[]): Finding[] {
  return inspections(stack, like).flatMap(({ check, observations }) => findingsOf(check, observations, stack))
}

/** All sonames of a stem share a finding. These are its parts, one for each soname, by the finding's ID. */
const partsIn = oncePer((stack: Stack) => {
  const parts = inspections(stack).flatMap(({ check, observations }) =>
    [...groupBy(observations, ({ subject }) => subject.library).values()].flatMap((own) =>
      findingsOf(check, own, stack),
    ),
  )
  return groupBy(parts, ({ id }) => id)
})

function hasLibrary({ libraries }: Stack, library: string | null): boolean {
  return libraries.some(({ name }) => name === library)
}

/**
 * Whether each soname had its part of the finding before, so that a leftover's fault excuses none in the library
 * beside it. A new soname inherits only from one that it replaces.
 */
export function isCarried({ id, severity }: Finding, before: Stack, after: Stack): boolean {
  return (partsIn(after).get(id) ?? [])
    .filter((part) => part.severity !== 'info' || severity === 'info')
    .every((part) => wasThere(part, before, after))
}

/** The same for the part of a finding that is about one soname. */
export function wasThere(part: Finding, before: Stack, after: Stack): boolean {
  const isSameLibrary = (old: Finding): boolean =>
    old.library === part.library || (!hasLibrary(before, part.library) && !hasLibrary(after, old.library))
  const fault = { ...part, library: null, items: part.items.filter((item) => item !== part.library) }
  return (partsIn(before).get(part.id) ?? []).some((old) => isSameLibrary(old) && covers(old, fault))
}
