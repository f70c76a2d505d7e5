import { commonVersions } from '../common-versions'
import type { Ecosystem, Placement } from '../ecosystem'
import { inImage } from '../placements'
import { relations } from './relations'
import { scripts } from './scripts'
import { compareCondaVersions } from './version-order'

const PACKAGE: Placement = {
  root: 'environment',
  installsDependencies: true,
  sharedPath: 'overwritten',
  splitsHeaders: false,
  keeps: 'modes',
}

export const conda: Ecosystem = {
  name: 'conda',
  formats: { conda: PACKAGE, 'installed-conda': inImage(PACKAGE) },
  versions: commonVersions(compareCondaVersions),
  relations,
  upgrades: {
    order: 'whole-system',
    takingOver: (name, version) => `\`run_constrained: ${name} >${version}\``,
  },
  scripts,
  essentialCommands: ['bash'],
}
