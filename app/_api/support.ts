import type { Support } from '@/lib/api/schemas'
import { withQuery } from '../_ui/urls'
import { route } from './client'
import { useList, type Query } from './queries'

/** What each release ships for a target, each distro's newest first. */
export function useSupport(target: string, distro?: string): Query<Support[]> {
  return useList(withQuery(route`/targets/${target}/releases`, { distro }))
}
