import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { SYSTEM_PACKAGE } from '../placements'
import { relations } from './relations'
import { comparePacmanVersions } from './version-order'

export const pacman: Ecosystem = {
  name: 'pacman',
  formats: { arch: { ...SYSTEM_PACKAGE, splitsHeaders: false } },
  versions: commonVersions(comparePacmanVersions),
  relations,
}
