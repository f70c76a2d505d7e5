import { listed } from '../../words'
import { changedTypes } from './changed-types'
import type { DriftCheck } from '../check'

export const signatureChanged: DriftCheck = {
  id: 'signature-changed',
  title: 'Signature changed',
  severity: 'blocker',
  explanation:
    'The parameters or the result of an exported function changed in size, kind or number while its symbol and the soname stayed. Programs built against the baseline still load, and then call it wrongly. Under a new soname the changes are listed as information.',
  remedy:
    'Keep the old function, and give the new one another name or symbol version. Otherwise change the soname and rebuild what links to the library.',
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
