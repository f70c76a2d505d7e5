import { refusedChangesOfType } from '../../drift/upgrades'
import { listed } from '../../words'
import { packageSubject, type DriftCheck } from '../check'
import type { Named } from '../wording'

export const folderBecameLink: DriftCheck<{ unhandled: Named }> = {
  id: 'folder-became-link',
  title: 'Folder became a link',
  severity: 'blocker',
  explanation:
    'A folder of the package becomes a symbolic link, and no install script names it. dpkg then leaves an empty folder in the place of the link, and rpm refuses the upgrade, as it does between a folder and a file. It is a warning for documentation.',
  kinds: {
    unhandled: {
      message: ({ name, items }) =>
        `In ${name}, a folder and a link or file change places at ${listed(items, 2)}, which an upgrade cannot do.`,
      remedy: ({ items = ['the folder'] }) =>
        `Move ${listed(items, 2)} aside first, with \`dpkg-maintscript-helper dir_to_symlink\` or in \`%pretrans\`.`,
    },
  },
  reference: 'https://docs.fedoraproject.org/en-US/packaging-guidelines/Directory_Replacement/',
  onApplications: 'blocker',
  compare: (comparison) =>
    comparison.builds.flatMap((build) => {
      const items = refusedChangesOfType(comparison, build)
      if (items.length === 0) return []
      return {
        subject: packageSubject(build),
        severity: items.every((path) => path.includes('share/doc/')) ? 'warning' : 'blocker',
        kind: 'unhandled',
        fields: { name: build.name },
        items,
      }
    }),
}
