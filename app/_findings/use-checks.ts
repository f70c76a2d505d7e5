import type { Check } from '@/lib/api/schemas'
import { useList } from '../_api/queries'

export function useChecks(): Map<string, Check> {
  return new Map(useList<Check>('/checks').data?.map((check) => [check.id, check]))
}
