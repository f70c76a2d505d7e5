import { isBuildPath } from '../../release/installing/places'
import type { Consumer, Stack } from '../../release/stack'
import { distinct } from '../../collections'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'

function fault(stack: Stack, { build }: Consumer, element: string): string | null {
  if (element === '') return 'an empty element, which means the working directory'
  if (/^\$(ORIGIN|\{ORIGIN\})(\/|$)/.test(element)) return null
  if (!element.startsWith('/')) return `the relative directory ${element}`
  return isBuildPath(element) && !stack.fileSystem.isOwnGround(element, build) ? `the build directory ${element}` : null
}

export const badRunpath: StateCheck = {
  id: 'bad-runpath',
  title: 'Unsafe RUNPATH',
  severity: 'blocker',
  explanation:
    'A library or program looks for its dependencies in the working directory or in a build directory, where another user can plant a library. `$ORIGIN` is fine, and so is a folder of the release itself, as in a Spack store.',
  remedy: 'Set `CMAKE_INSTALL_RPATH` to `$ORIGIN`-relative or system paths, or build with `CMAKE_SKIP_RPATH=ON`.',
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  inspect: (stack) =>
    stack.consumers.flatMap((member) => {
      const runpath = member.file.runpath ?? []
      // glibc ignores a RUNPATH that is empty as a whole.
      const bad = runpath.join(':') === '' ? [] : distinct(runpath).filter((element) => fault(stack, member, element))
      if (bad.length === 0) return []
      return {
        subject: subjectOf(member),
        message: `The RUNPATH of ${member.name} holds ${listed(bad.flatMap((element) => fault(stack, member, element) ?? []))}.`,
        items: bad,
        details: [`RUNPATH: ${runpath.join(':')}`],
      }
    }),
}
