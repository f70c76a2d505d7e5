import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { inImage, SYSTEM_PACKAGE } from '../placements'
import { relations } from './relations'
import { scripts } from './scripts'
import { comparePacmanVersions } from './version-order'

const PACKAGE = { ...SYSTEM_PACKAGE, splitsHeaders: false, ownsByNumber: true }

export const pacman: Ecosystem = {
  name: 'pacman',
  formats: { arch: PACKAGE, 'installed-arch': inImage(PACKAGE) },
  versions: commonVersions(comparePacmanVersions),
  relations,
  upgrades: {
    order: 'whole-system',
    takingOver: (name) => `\`conflicts\` and \`replaces\` on ${name}`,
  },
  scripts,
  essentialCommands: ['bash', 'gawk'],
}
