import type { ReactNode } from 'react'
import { sortedTargets } from '@/lib/rocm/targets'
import { sortedDistinct } from '@/lib/collections'
import { Select } from './fields'

type LibraryFilter = Record<'component' | 'target', string>

interface LibraryFiltersProps {
  components: string[]
  targets: string[]
  value: LibraryFilter
  onChange: (changed: Partial<LibraryFilter>) => void
}

export function LibraryFilters({ components, targets, value, onChange }: LibraryFiltersProps): ReactNode {
  return (
    <>
      <Select
        label="Component"
        any="All components"
        value={value.component}
        options={sortedDistinct(components)}
        onChange={(component) => onChange({ component })}
      />
      <Select
        label="Target"
        any="All targets"
        value={value.target}
        options={sortedTargets(targets)}
        onChange={(target) => onChange({ target })}
      />
    </>
  )
}
