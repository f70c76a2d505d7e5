import { listed } from '../../words'
import type { DriftCheck } from '../check'
import { affectedBy, typeWarnings, type WarnedTypes } from './changed-types'

export const typeUncertain: DriftCheck<{ unsettled: WarnedTypes }> = {
  id: 'type-uncertain',
  title: 'Type change may break programs',
  severity: 'warning',
  explanation:
    'A type or a constant changed while the soname stayed, and whether that breaks built programs depends on what headers do not say: whether programs derive from a class, allocate a struct that the library also hands out, or size a buffer by a constant.',
  kinds: {
    unsettled: {
      message: ({ name, changed, users }) =>
        `${name} changed ${listed(changed, 3)}, and its headers do not settle whether built programs break.${affectedBy(users)}`,
      remedy: ({ name = 'the library' }) =>
        `Check how programs use what changed, and if they rely on it, give ${name} a new soname.`,
    },
  },
  aspect: 'types',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#run-time-shared-libraries',
  compare: (comparison) =>
    comparison.pairs
      .filter(({ sameSoname }) => sameSoname)
      .flatMap((pair) => typeWarnings(comparison, pair, 'doubts'))
      .map((observed) => ({ ...observed, kind: 'unsettled' })),
}
