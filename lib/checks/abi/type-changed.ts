import { listed } from '../../words'
import { changedTypes, typeWording, type TypeKinds } from './changed-types'
import type { DriftCheck } from '../check'

export const typeChanged: DriftCheck<TypeKinds> = {
  id: 'type-changed',
  title: 'Type changed',
  severity: 'blocker',
  explanation:
    'A public type or constant changed while the soname stayed: a field or a slot of a table moved or changed, a flag or an enumerator has another value, a struct that callers allocate or index grew, or a class is passed or implemented in another way. Programs built against the baseline still load, and then pass or read the wrong bytes. Under a new soname the changes are listed as information.',
  kinds: typeWording((changed = 'the types') => `Undo the changes to ${changed}`),
  aspect: 'types',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#run-time-shared-libraries',
  compare: (comparison) =>
    changedTypes(
      comparison,
      ({ kind }) => kind !== 'function',
      (changes) =>
        listed(
          changes.map(({ name }) => name),
          3,
        ),
    ),
}
