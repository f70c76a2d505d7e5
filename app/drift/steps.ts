import type { ReleaseDrift, SnapshotRef } from '@/lib/api/schemas'

/** A release that has one before it. */
export type Step = ReleaseDrift & { baseline: SnapshotRef }

export interface Filters {
  component: string
  target: string
}

export interface StepsProps {
  /** Oldest first. */
  steps: Step[]
  filters: Filters
}

export function isStep(drift: ReleaseDrift): drift is Step {
  return drift.baseline !== null
}
