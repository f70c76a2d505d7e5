import { commonVersions } from '../common-versions'
import type { Ecosystem, Placement } from '../ecosystem'
import { inImage, SYSTEM_PACKAGE } from '../placements'
import { relations } from './relations'
import { scripts } from './scripts'
import { comparePacmanVersions } from './version-order'

const PACKAGE: Placement = {
  ...SYSTEM_PACKAGE,
  splitsHeaders: false,
  ownsByNumber: true,
  refusesFolderLinks: true,
  // Those of Arch's package `filesystem`.
  systemLinks: ['bin', 'sbin', 'lib', 'lib64', 'usr/sbin', 'usr/lib64'],
}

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
