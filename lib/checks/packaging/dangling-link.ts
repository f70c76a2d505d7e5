import { isOfLackingLibrary } from '../../release/loading/dependencies'
import { linksIn } from '../../release/installing/links'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'

export const danglingLink: StateCheck = {
  id: 'dangling-link',
  title: 'Link leads nowhere',
  severity: 'blocker',
  explanation:
    'A symbolic link among the programs, libraries or headers leads to a path that no package of the release holds, and that the rest of the system does not give. A link into a build directory counts too.',
  remedy: "Write the target relative to the link's own folder, and ship what it leads to. Otherwise drop the link.",
  reference: 'https://man7.org/linux/man-pages/man7/symlink.7.html',
  inspect: (stack) =>
    stack.builds.flatMap((build) => {
      const dangling = linksIn(stack)(build).filter(
        ({ path, presence }) => presence === 'absent' && !isOfLackingLibrary(stack, path),
      )
      if (dangling.length === 0) return []
      const paths = dangling.map(({ path }) => path)
      return {
        subject: packageSubject(build),
        message: `${build.name} has ${counted(paths.length, 'link')} to nothing in the release: ${listed(paths, 3)}.`,
        items: paths,
        details: dangling.map(({ path, target }) => `${path} → ${target}`),
      }
    }),
  notChecked: (stack) =>
    skipped(
      'links',
      stack.builds.flatMap((build) =>
        linksIn(stack)(build).flatMap(({ path, presence }) => (presence === 'unknown' ? path : [])),
      ),
    ),
}
