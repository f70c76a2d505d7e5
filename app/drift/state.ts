import type { ParamsOf } from '../_api/routes'
import { driftUrl, type View } from '../_pictures/urls'
import { useUrlState } from '../_ui/use-url-state'

const NAMES = ['distro', 'view', 'within', 'last', 'component', 'target', 'release', 'as', 'cell', 'churn'] as const
type Values = Record<(typeof NAMES)[number], string>

export interface DriftState extends Values {
  set(values: Partial<Values>): void
  /** The page's address at another view, with the same distro and filters. */
  urlOf(view: View, changed?: Partial<Values>): string
  /** What every picture of a distro is asked with. */
  params: ParamsOf<'/distros/{distro}/drift/targets'>
}

export function useDriftState(defaultDistro: string): DriftState {
  const [given, set] = useUrlState(...NAMES)
  const values = { ...given, distro: given.distro || defaultDistro }
  const { distro, within, last, component } = values
  return {
    ...values,
    set,
    urlOf(view, changed) {
      // These name things of one distro, and the picture of all distros neither shows nor heeds them.
      const leavesDistro = [view, values.view].includes('distros') || (changed?.distro ?? distro) !== distro
      return driftUrl(view, {
        ...values,
        cell: '',
        ...(leavesDistro && { within: '', component: '', release: '' }),
        ...changed,
      })
    },
    params: { path: { distro }, query: { release: within, last, component } },
  }
}
