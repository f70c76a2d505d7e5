import type { ReactNode } from 'react'
import { sortedDistinct } from '@/lib/collections'
import type { Release } from '@/lib/resources'
import { Select } from '../_ui/fields'
import { useUrlState } from '../_ui/use-url-state'

/** Shown only where there is a choice. */
export function ArchitecturePicker({ releases }: { releases: Release[] }): ReactNode {
  const [{ architecture }, set] = useUrlState('architecture')
  const options = sortedDistinct(releases.flatMap(({ architectures }) => architectures))
  if (options.length < 2 && !architecture) return null
  return (
    <Select
      label="Architecture"
      any="All"
      value={architecture}
      options={options}
      onChange={(architecture) => set({ architecture })}
    />
  )
}
