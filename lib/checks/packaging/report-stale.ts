import type { StateCheck } from '../check'
import { defectsOf } from '../defects'

export const reportStale: StateCheck = {
  id: 'report-stale',
  title: 'ABI report is stale',
  severity: 'warning',
  explanation:
    "A file of the distro's ABI report disagrees with the rest of it or with the manifest. That file gives no drift.",
  remedy: 'Rebuild the package and commit all of its report files together.',
  reference: 'https://github.com/getsolus/abi-wizard',
  onApplications: 'warning',
  inspect: (stack) => defectsOf(stack, 'stale-report', (_, cause) => `The report is stale: ${cause}`),
}
