import { distinct } from '../collections'
import { listed } from '../words'
import { subjectOf, type StateCheck } from './check'

const BUILD_DIRECTORY =
  /^\/(tmp|var\/tmp|home|root|usr\/src|src|workspace|__w|builddir|startdir)(\/|$)|\/(_?build|BUILD|BUILDROOT|obj-[\w-]+|_build_env)(\/|$)/

function fault(element: string): string | null {
  if (element === '') return 'an empty element, which means the working directory'
  if (/^\$(ORIGIN|\{ORIGIN\})(\/|$)/.test(element)) return null
  if (!element.startsWith('/')) return `the relative directory ${element}`
  // conda rewrites its placeholder prefix when it installs a package.
  return BUILD_DIRECTORY.test(element) && !element.includes('_placehold') ? `the build directory ${element}` : null
}

export const badRunpath: StateCheck = {
  id: 'bad-runpath',
  title: 'Unsafe RUNPATH',
  severity: 'blocker',
  explanation:
    'The library looks for its dependencies in the working directory or in a build directory, where another user can plant a library. `$ORIGIN` is fine.',
  remedy: 'Set `CMAKE_INSTALL_RPATH` to `$ORIGIN`-relative or system paths, or build with `CMAKE_SKIP_RPATH=ON`.',
  inspect: (stack) =>
    stack.members.flatMap((member) => {
      const runpath = member.file.runpath ?? []
      // glibc ignores a RUNPATH that is empty as a whole.
      const bad = runpath.join(':') === '' ? [] : distinct(runpath).filter(fault)
      if (bad.length === 0) return []
      return {
        subject: subjectOf(member),
        message: `The RUNPATH of ${member.name} holds ${listed(bad.flatMap((element) => fault(element) ?? []))}.`,
        items: bad,
        details: [`RUNPATH: ${runpath.join(':')}`],
      }
    }),
}
