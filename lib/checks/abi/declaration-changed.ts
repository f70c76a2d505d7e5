import { listed } from '../../words'
import type { DriftCheck } from '../check'
import { affectedBy, typeWarnings, type WarnedTypes } from './changed-types'

export const declarationChanged: DriftCheck<{ 'stops-rebuild': WarnedTypes }> = {
  id: 'declaration-changed',
  title: 'Declaration changed',
  severity: 'warning',
  explanation:
    'Source that compiled with the headers of the baseline may no longer compile: a field or an enumerator was renamed, a declaration, macro or default argument is gone, a member became private, or a call needs a cast. Built programs go on working, and fail at their next rebuild. A new soname does not excuse it, since it forces that rebuild.',
  kinds: {
    'stops-rebuild': {
      message: ({ name, changed, users }) =>
        `The headers of ${name} changed ${listed(changed, 3)} in a way that can stop a rebuild.${affectedBy(users)}`,
      remedy: ({ users = [] }) =>
        users.length > 0
          ? `Rebuild ${listed(users)} against the new headers, and patch what no longer compiles.`
          : 'Rebuild the packages that include these headers, and patch what no longer compiles.',
    },
  },
  aspect: 'types',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#development-files',
  compare: (comparison) =>
    comparison.pairs
      .flatMap((pair) => typeWarnings(comparison, pair, 'stopsRebuild'))
      .map((observed) => ({ ...observed, kind: 'stops-rebuild' })),
}
