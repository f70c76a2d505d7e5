import { isOfLackingLibrary } from '../../release/loading/dependencies'
import { linksIn } from '../../release/installing/links'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'
import { seen } from '../seen'

export const danglingLink: StateCheck<{ dangling: Named }> = {
  id: 'dangling-link',
  title: 'Link leads nowhere',
  severity: 'blocker',
  explanation:
    'A symbolic link among the programs, libraries or headers leads to a path that no package of the release holds, and that the rest of the system does not give. A link into a build directory counts too.',
  kinds: {
    dangling: {
      message: ({ name, items }) =>
        `${name} has ${counted(items.length, 'link')} to nothing in the release: ${listed(items, 3)}.`,
      remedy: ({ items = ['the link'] }) =>
        `Point ${listed(items, 2)} at a file that the release ships, by a relative path.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man7/symlink.7.html',
  inspect(stack, build) {
    const dangling = linksIn(stack, build).filter(
      ({ path, presence }) => presence === 'absent' && !isOfLackingLibrary(stack, path),
    )
    if (dangling.length === 0) return []
    const paths = dangling.map(({ path }) => path)
    return [
      {
        subject: packageSubject(build),
        kind: 'dangling',
        fields: { name: build.name },
        items: paths,
        // A target's numbers change with each version of its package.
        seen: dangling.map(({ path, target }) => seen(path, 'target', target.replaceAll(/\d+(\.\d+)*/g, '*'))),
        details: dangling.map(({ path, target }) => `${path} → ${target}`),
      },
    ]
  },
  notChecked: (stack, build) =>
    skipped(
      'links',
      linksIn(stack, build).flatMap(({ path, presence }) => (presence === 'unknown' ? path : [])),
    ),
}
