import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { inImage, SYSTEM_PACKAGE } from '../placements'
import { relations } from './relations'
import { scripts } from './scripts'
import { compareRpmVersions } from './version-order'

export const rpm: Ecosystem = {
  name: 'rpm',
  formats: {
    rpm: { ...SYSTEM_PACKAGE, sharedPath: 'allowed-if-identical', resetsFolders: true },
    'installed-rpm': inImage(SYSTEM_PACKAGE),
  },
  versions: commonVersions(compareRpmVersions),
  relations,
  upgrades: {
    order: 'transaction',
    takingOver: (name, version) => `\`Obsoletes: ${name} <= ${version}\`, or \`Conflicts\` if ${name} stays`,
    distroOf: (version) => /-.*\.(fc|el|mga|sles|suse|azl|amzn)\d/.exec(version)?.[1],
  },
  scripts,
  essentialCommands: ['bash'],
  namesPythonByVersion: true,
  sourceVersionOf: ({ manifest }) => manifest.sourceVersion,
}
