import type { Placement } from './ecosystem'

export const SYSTEM_PACKAGE: Placement = {
  root: 'system',
  installsDependencies: true,
  sharedPath: 'refused',
  splitsHeaders: true,
  keeps: 'owners',
}

/** Nothing is known of where it lies, or of what comes with it. */
export const UNPLACED: Placement = {
  root: 'anywhere',
  installsDependencies: false,
  sharedPath: 'overwritten',
  splitsHeaders: false,
}

/** What a package declares no longer matters once it is installed: the image has what it has. */
export function inImage(placement: Placement): Placement {
  return { ...placement, installsDependencies: false, isInImage: true }
}
