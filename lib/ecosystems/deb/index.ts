import { commonVersions } from '../common-versions'
import type { Ecosystem } from '../ecosystem'
import { inImage, SYSTEM_PACKAGE, UNPLACED } from '../placements'
import { relations } from './relations'
import { scripts } from './scripts'
import { compareDebianVersions } from './version-order'

const versions = commonVersions(compareDebianVersions)

/** Debian and Ubuntu rebuild a library from unchanged source under a suffix, and may leave its headers as they are. */
function withoutRebuild(version: string): string {
  return version.replace(/(\+b|build)\d+$/, '')
}

export const deb: Ecosystem = {
  name: 'deb',
  formats: { deb: SYSTEM_PACKAGE, 'installed-deb': inImage(SYSTEM_PACKAGE), 'debian-symbols': UNPLACED },
  versions: {
    ...versions,
    isSameRelease: (ofHeaders, ofLibrary) =>
      versions.isSameRelease(withoutRebuild(ofHeaders), withoutRebuild(ofLibrary)),
  },
  relations,
  sourceVersionOf: ({ manifest, version }) => manifest.sourceVersion ?? version.replace(/\+b\d+$/, ''),
  upgrades: {
    order: 'unpack-each',
    takingOver: (name, version) => `\`Replaces\` and \`Breaks\` on \`${name} (<= ${version})\``,
    // AMD ends its versions with the Ubuntu release that they are for.
    distroOf: (version) =>
      /~\d\d\.(04|10)$/.exec(version)?.[0] ?? (/ubuntu|\dbuild\d+$/.test(version) ? 'ubuntu' : undefined),
  },
  isVersionedAsRocm: ({ format }) => format !== 'debian-symbols',
  scripts,
  essentialCommands: ['bash', 'perl'],
  namesPythonByVersion: true,
}
