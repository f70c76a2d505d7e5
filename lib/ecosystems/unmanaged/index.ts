import { commonRelations } from '../common-relations'
import { commonVersions } from '../common-versions'
import type { Ecosystem, Placement } from '../ecosystem'
import { inImage, SYSTEM_PACKAGE, UNPLACED } from '../placements'
import { comparePep440Versions } from '../wheel/version-order'

const BUNDLE: Placement = { ...UNPLACED, unpackaged: 'bundle' }
const FILE: Placement = { ...UNPLACED, unpackaged: 'file', splitsHeaders: true }

/** What no package manager installs. */
export const unmanaged: Ecosystem = {
  name: 'unmanaged',
  formats: {
    tarball: { ...BUNDLE, keeps: 'modes' },
    zip: BUNDLE,
    image: { ...inImage(SYSTEM_PACKAGE), unpackaged: 'system' },
    folder: { ...BUNDLE, isReadInPlace: true },
    elf: FILE,
    'code-object': FILE,
    kpack: FILE,
  },
  // TheRock gives its tarballs the versions of its wheels.
  versions: commonVersions(comparePep440Versions),
  relations: commonRelations({ parse: () => null }),
}
