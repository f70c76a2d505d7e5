import { librariesOfStem, type Stack } from '../release/stack'
import { sonameStem } from '../rocm/components'
import { covers } from './extent'
import type { Finding } from './findings'
import { findingsBySoname } from './inspections'

function hasLibrary(stack: Stack, library: string | null): boolean {
  return library !== null && librariesOfStem(stack, sonameStem(library)).some(({ name }) => name === library)
}

/**
 * Whether each soname had its part of the finding before, so that a leftover's fault excuses none in the library
 * beside it. A new soname inherits only from one that it replaces.
 */
export function isCarried({ id, severity }: Finding, before: Stack, after: Stack): boolean {
  return (findingsBySoname(after).get(id) ?? [])
    .filter((part) => part.severity !== 'info' || severity === 'info')
    .every((part) => wasThere(part, before, after))
}

/** For findings of one ID in two states of a release. Unlike a waiver, a lone soname's passes to its replacement. */
export function carriesOver(old: Finding, finding: Finding): boolean {
  const hadSiblings = old.library !== null && old.items.includes(old.library)
  return covers(old, hadSiblings ? finding : { ...finding, library: null })
}

/** As `isCarried`, for the part of a finding that is about one soname. */
function wasThere(part: Finding, before: Stack, after: Stack): boolean {
  const isSameLibrary = (old: Finding): boolean =>
    old.library === part.library || (!hasLibrary(before, part.library) && !hasLibrary(after, old.library))
  const fault = { ...part, library: null, items: part.items.filter((item) => item !== part.library) }
  return (findingsBySoname(before).get(part.id) ?? []).some((old) => isSameLibrary(old) && covers(old, fault))
}
