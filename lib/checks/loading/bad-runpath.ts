import { distinct } from '../../collections'
import type { Consumer } from '../../release/binaries'
import { isInInstallPrefix } from '../../release/installing/file-system'
import { isBuildPath } from '../../release/installing/places'
import { consumersIn, type Stack } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

function isUnsafe(stack: Stack, { build }: Consumer, element: string): boolean {
  if (/^\$(ORIGIN|\{ORIGIN\})(\/|$)/.test(element)) return false
  return !element.startsWith('/') || (isBuildPath(element) && !isInInstallPrefix(stack, element, build))
}

function described(element: string): string {
  if (element === '') return 'an empty element, which means the working directory'
  return `the ${element.startsWith('/') ? 'build' : 'relative'} directory ${element}`
}

export const badRunpath: StateCheck<{ unsafe: Named }> = {
  id: 'bad-runpath',
  title: 'Unsafe RUNPATH',
  severity: 'blocker',
  explanation:
    'A library or program looks for its dependencies in the working directory or in a build directory, where another user can plant a library. `$ORIGIN` is fine, and so is a folder of the release itself, as in a Spack store.',
  kinds: {
    unsafe: {
      message: ({ name, items }) => `The RUNPATH of ${name} holds ${listed(items.map(described))}.`,
      remedy: ({ name = 'the binary' }) =>
        `Build ${name} with only system or \`$ORIGIN\`-relative paths in \`CMAKE_INSTALL_RPATH\`.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  inspect: (stack, build) =>
    consumersIn(stack, build).flatMap((member) => {
      const runpath = member.file.runpath ?? []
      // glibc ignores a RUNPATH that is empty as a whole.
      const bad =
        runpath.join(':') === '' ? [] : distinct(runpath).filter((element) => isUnsafe(stack, member, element))
      if (bad.length === 0) return []
      return {
        subject: subjectOf(member),
        kind: 'unsafe',
        fields: { name: member.name },
        items: bad,
        details: [`RUNPATH: ${runpath.join(':')}`],
      }
    }),
}
