import type { Axis } from '@/lib/resources'
import { withQuery, type Params } from '../_api/paths'

export type View = 'targets' | 'components' | 'target' | 'sizes' | 'faults' | 'distros'

export function driftUrl(view: View, params: Params = {}): string {
  return withQuery('/drift', { ...params, view })
}

/** `debian by release`, or `debian sid by snapshot`. */
export function axisName({ distro, release }: Axis): string {
  return release === null ? `${distro} by release` : `${distro} ${release} by snapshot`
}
