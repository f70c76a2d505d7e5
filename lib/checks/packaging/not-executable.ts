import { basename } from 'node:path'
import { placementOf } from '../../ecosystems'
import { programsOf } from '../../facts'
import { holdersOf, realPath } from '../../release/installing/file-system'
import { isEnvironment, isInLayout, isRocmName } from '../../release/installing/places'
import { isScripted } from '../../release/installing/presence'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

const COMMAND = /(^|\/)s?bin\/[^/]+$/
/** A module or a fragment that lies beside the commands can have a `#!` line too. */
const SOURCE_FILE = /\.(py|pm|pl|sh|bash|in)$/

const ROCM_COMMAND = /^(hip|roc|amd|hsa)/

export const notExecutable: StateCheck<{ 'no-execute-bit': Named }> = {
  id: 'not-executable',
  title: 'Program cannot be run',
  severity: 'blocker',
  explanation: 'A program, or a script that a `bin` folder offers as a command, lacks its execute bit.',
  kinds: {
    'no-execute-bit': {
      message: ({ name, items }) =>
        `${name} ships ${counted(items.length, 'program')} without the execute bit: ${listed(items, 3)}.`,
      remedy: ({ items = ['the program'] }) =>
        `Install ${listed(items, 3)} with mode 755, as \`install(PROGRAMS …)\` does in CMake.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man2/execve.2.html',
  inspect(stack, build) {
    const { installation } = build
    if (!installation || placementOf(build).unpackaged === 'file') return []
    const scripts = installation.references.filter(({ role }) => role === 'interpreter').map(({ file }) => file)
    const linked = new Set(
      installation.symlinks
        .filter(({ path }) => COMMAND.test(path) && !SOURCE_FILE.test(path))
        .map(({ path }) => realPath(stack, path)),
    )
    const isOurs = (name: string): boolean =>
      !isEnvironment(build) || ROCM_COMMAND.test(name) || isRocmName(name, stack.componentNames)
    const paths = [
      ...programsOf(build)
        .map(({ path }) => path)
        .filter((path) => COMMAND.test(path) || linked.has(path) || path.includes('libexec/')),
      ...scripts.filter((path) => linked.has(path) || (COMMAND.test(path) && !SOURCE_FILE.test(path))),
    ].filter(
      (path) =>
        isInLayout(path) &&
        isOurs(basename(path)) &&
        !isScripted(stack, path) &&
        holdersOf(stack, path).some((each) => each.build === build && each.file.isExecutable === false),
    )
    if (paths.length === 0) return []
    return [
      {
        subject: packageSubject(build),
        kind: 'no-execute-bit',
        fields: { name: build.name },
        items: paths,
        details: paths.length > 3 ? paths : [],
      },
    ]
  },
}
