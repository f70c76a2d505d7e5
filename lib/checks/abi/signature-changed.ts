import { listed } from '../../words'
import { changedTypes, typeWording, type TypeKinds } from './changed-types'
import type { DriftCheck } from '../check'

export const signatureChanged: DriftCheck<TypeKinds> = {
  id: 'signature-changed',
  title: 'Signature changed',
  severity: 'blocker',
  explanation:
    'The parameters or the result of an exported function changed in size, kind, number or order, or its calling convention did, while its symbol and the soname stayed. Programs built against the baseline still load, and then call it wrongly. Under a new soname the changes are listed as information.',
  kinds: typeWording((changed = 'the signatures') => `Restore ${changed}`),
  aspect: 'types',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#run-time-shared-libraries',
  compare: (comparison) =>
    changedTypes(
      comparison,
      ({ kind }) => kind === 'function',
      (changes) =>
        `the ${changes.length > 1 ? 'signatures' : 'signature'} of ${listed(
          changes.map(({ name }) => name),
          3,
        )}`,
    ),
}
