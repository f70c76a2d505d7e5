import type { Build } from '../facts'
import { conda } from './conda'
import { deb } from './deb'
import type { Ecosystem, Formatted, Placement } from './ecosystem'
import { eopkg } from './eopkg'
import { pacman } from './pacman'
import { UNPLACED } from './placements'
import { rpm } from './rpm'
import { unmanaged } from './unmanaged'
import { wheel } from './wheel'

export const ECOSYSTEMS: Ecosystem[] = [deb, rpm, conda, wheel, pacman, eopkg, unmanaged]

const BY_FORMAT = new Map(
  ECOSYSTEMS.flatMap((ecosystem) =>
    Object.entries(ecosystem.formats).map(([format, placement]) => [format, { ecosystem, placement }]),
  ),
)

/** The doctor's files have no format of an ecosystem, and a transfer file can name one that only a later version knows. */
export function ecosystemOf({ format }: Formatted): Ecosystem {
  return BY_FORMAT.get(format)?.ecosystem ?? unmanaged
}

export function placementOf({ format }: Formatted): Placement {
  return BY_FORMAT.get(format)?.placement ?? UNPLACED
}

/** Each ecosystem's rule goes by facts that only its own builds have. */
export function supersededAmong(builds: Build[]): { build: Build; by: Build }[] {
  return ECOSYSTEMS.flatMap((ecosystem) => ecosystem.superseded?.(builds) ?? [])
}
