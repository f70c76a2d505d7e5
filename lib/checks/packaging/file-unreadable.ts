import { placementOf } from '../../ecosystems'
import type { Access } from '../../facts'
import type { AttributedBuild } from '../../release/attribution'
import { accessIn, modeText, strangerIn } from '../../release/installing/access'
import { isInLayout } from '../../release/installing/places'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

/** Secrets, state and root's own tools are closed on purpose. Every user's OpenCL reads the list of drivers. */
const MAY_BE_PRIVATE = /^(etc\/(?!OpenCL)|var\/|run\/|root\/|srv\/)|(^|\/)sbin(\/|$)/

const DOCUMENT =
  /(^|\/)(docs?|html|man|info|licenses?|lintian|locale|bug|examples?|samples?|tests?)\/|(^|\/)(README|LICENSE|COPYING|NOTICE|CHANGELOG)[^/]*$/i

/** The bits that a user needs. A compiled program runs unread, and a folder's files open unlisted. */
function neededFor(build: AttributedBuild, path: string, { isFolder, mode }: Access): number {
  if (isFolder) return 1
  if (build.binaries.some((each) => each.path === path && each.kind === 'program')) return mode & 0o111 ? 1 : 4
  return mode & 0o111 && /(^|\/)bin\/[^/]+$/.test(path) ? 5 : 4
}

export const fileUnreadable: StateCheck<{ closed: Named }> = {
  id: 'file-unreadable',
  title: 'Users cannot read a file',
  severity: 'blocker',
  explanation:
    'A file or folder is installed with a mode that shuts out ordinary users, so it works for root alone, as in a container. It is a warning for documents, and where the owner is whoever unpacks it.',
  kinds: {
    closed: {
      message: ({ name, items }) =>
        `${name} installs ${counted(items.length, 'path')} that users cannot read or run: ${listed(items, 3)}.`,
      remedy: () => 'Build with umask 022, and install files with mode 644, and programs and folders with 755.',
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-files.html#permissions-and-owners',
  inspect(_, build) {
    const { keeps, root } = placementOf(build)
    const closed = accessIn(build).flatMap(({ path, access }) => {
      const needed = neededFor(build, path, access)
      const lacks = (shift: number): boolean => ((access.mode >> shift) & needed) !== needed
      const isForGroup = !lacks(3) && !['', 'root'].includes(access.group) && !strangerIn(build, access)
      // An environment belongs to its one user.
      if (MAY_BE_PRIVATE.test(path) || isForGroup || !lacks(root === 'environment' ? 6 : 0)) return []
      const inside = access.isFolder ? (build.installation?.files.names() ?? []) : [path]
      const isUsed =
        inside.some(
          (each) =>
            `${each}/`.startsWith(`${path}/`) &&
            (isInLayout(each) || /(^|\/)share\//.test(each)) &&
            !DOCUMENT.test(each),
        ) || build.sideCode.some(({ files }) => files.some((each) => each.path === path))
      return { path, access, blocks: isUsed && (keeps === 'owners' || lacks(6)) }
    })
    if (closed.length === 0) return []
    return [
      {
        subject: packageSubject(build),
        kind: 'closed',
        fields: { name: build.name },
        severity: closed.some(({ blocks }) => blocks) ? 'blocker' : 'warning',
        items: closed.map(({ path }) => path),
        details: closed.slice(0, 20).map(({ path, access }) => `${path} has mode ${modeText(access)}`),
      },
    ]
  },
}
