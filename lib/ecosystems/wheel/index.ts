import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { inImage, UNPLACED } from '../placements'
import { machinesOf } from './machines'
import { extrasNamedIn } from './markers'
import { pythonsOf } from './pythons'
import { relations } from './relations'
import { comparePep440Versions } from './version-order'

export const wheel: Ecosystem = {
  name: 'wheel',
  // No loader searches site-packages, and a wheel may count on system libraries that it cannot declare.
  formats: { wheel: { ...UNPLACED, isSitePackages: true }, 'installed-wheel': inImage(UNPLACED) },
  versions: commonVersions(comparePep440Versions),
  relations,
  pythonsOf,
  machinesOf,
  extrasOf: ({ manifest }) => extrasNamedIn(manifest.dependencies),
  upgrades: {
    order: 'reinstall-each',
    takingOver: (name, version) => `a dependency on \`${name}>${version}\`, which must be without these paths`,
  },
}
