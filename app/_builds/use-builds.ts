import type { ComponentBuild } from '@/lib/api/schemas'
import { route } from '../_api/client'
import { useList, type Query } from '../_api/queries'
import { withQuery } from '../_ui/urls'

/** By distro, oldest first. */
export function useBuilds(component: string, distro?: string): Query<ComponentBuild[]> {
  return useList(withQuery(route`/components/${component}/builds`, { distro }))
}
