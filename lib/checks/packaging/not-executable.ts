import { basename } from 'node:path'
import { groupBy } from '../../collections'
import { placementOf } from '../../ecosystems'
import { programsOf } from '../../facts'
import { derived } from '../../memo'
import { commandFor } from '../../release/installing/commands'
import { holdersOf } from '../../release/installing/file-system'
import { isEnvironment, isInLayout, isRocmName } from '../../release/installing/places'
import { isScripted } from '../../release/installing/presence'
import { pythonCommandsOf, startOf } from '../../release/installing/python-modules'
import type { AttributedBuild } from '../../release/attribution'
import type { Stack } from '../../release/stack'
import { counted, listed } from '../../words'
import { packageSubject, type Observation, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

/** A module or a fragment that lies beside the commands can have a `#!` line too. */
const SOURCE_FILE = /\.(py|pm|pl|sh|bash|in)$/

const ROCM_COMMAND = /^(hip|roc|amd|hsa)/

/** A carriage return, an argument that `env` takes for part of the name, a template that was not filled in, or a relative path. */
const MALFORMED = /[\s@$]|^\.\//

/** pip puts its own Python in the place of a wheel's `#!python`. */
function isRewritten(file: string, interpreter: string): boolean {
  return file.includes('.data/scripts/') && interpreter.startsWith('./python')
}

type Kinds = Record<'no-execute-bit' | 'first-line' | 'no-module' | 'no-function', Named>

function isOwnProgram(stack: Stack, build: AttributedBuild, path: string): boolean {
  const name = basename(path)
  return (
    build.role !== 'application' &&
    !isScripted(stack, path) &&
    (!isEnvironment(build) || ROCM_COMMAND.test(name) || isRocmName(name, stack.componentNames))
  )
}

const startsIn = derived((stack: Stack, build: AttributedBuild) =>
  groupBy(
    pythonCommandsOf(build).filter(({ file }) => file === null || isOwnProgram(stack, build, file)),
    (command) => startOf(stack, build, command),
  ),
)

export const notExecutable: StateCheck<Kinds> = {
  id: 'not-executable',
  title: 'Program cannot be run',
  severity: 'blocker',
  explanation:
    'A program, or a script that a `bin` folder offers as a command, lacks its execute bit, or has a first line that Linux cannot start. A Python entry point fails if its module is not installed with it, or is sure to lack its function.',
  kinds: {
    'no-execute-bit': {
      message: ({ name, items }) =>
        `${name} ships ${counted(items.length, 'program')} without the execute bit: ${listed(items, 3)}.`,
      remedy: ({ items = ['the program'] }) =>
        `Install ${listed(items, 3)} with mode 755, as \`install(PROGRAMS …)\` does in CMake.`,
    },
    'first-line': {
      when: 'For a first line',
      message: ({ name, items }) =>
        `In ${name}, the first line of ${listed(items, 3)} names no program that can exist.`,
      remedy: () => 'Use Unix line ends, and give `#!` an absolute path, or `/usr/bin/env` and one word.',
    },
    'no-module': {
      when: 'For an entry point',
      message: ({ name, items }) =>
        `In ${name}, the module of ${listed(items, 3)} is in neither the package nor one that it requires.`,
      remedy: () => 'Ship the module, require the package that has it, or correct the entry point.',
    },
    'no-function': {
      when: "For an entry point's function",
      message: ({ name, items }) => `In ${name}, the function that starts ${listed(items, 3)} is not in its module.`,
      remedy: () => 'Give the entry point the name that the function has now.',
    },
  },
  reference: 'https://man7.org/linux/man-pages/man2/execve.2.html',
  onApplications: 'blocker',
  inspect(stack, build) {
    const { installation } = build
    if (!installation || placementOf(build).unpackaged === 'file') return []
    const scripts = installation.references.filter(({ role }) => role === 'interpreter').map(({ file }) => file)
    const isOurs = (path: string): boolean => isInLayout(path) && isOwnProgram(stack, build, path)
    const isCommand = (path: string): boolean => {
      const command = commandFor(stack, build, path)
      return command !== undefined && !SOURCE_FILE.test(command)
    }
    const lacksBit = (path: string): boolean =>
      holdersOf(stack, path).some((each) => each.build === build && each.file.isExecutable === false)
    const closed = [
      ...programsOf(build)
        .map(({ path }) => path)
        .filter((path) => commandFor(stack, build, path) || path.includes('libexec/')),
      ...scripts.filter(isCommand),
    ].filter((path) => isOurs(path) && lacksBit(path))
    const malformed = (installation.scripts?.interpreters ?? []).filter(
      ({ file, name }) =>
        MALFORMED.test(name) && !isRewritten(file, name) && isCommand(file) && isOurs(file) && !lacksBit(file),
    )
    const lost = startsIn(stack, build).get('no-module') ?? []
    const uncallable = startsIn(stack, build).get('no-function') ?? []
    const observed = (kind: keyof Kinds, items: string[], details: string[]): Observation<Kinds>[] =>
      items.length > 0 ? [{ subject: packageSubject(build), kind, fields: { name: build.name }, items, details }] : []
    return [
      ...observed('no-execute-bit', closed, closed.length > 3 ? closed : []),
      ...observed(
        'first-line',
        malformed.map(({ file }) => file),
        malformed.map(({ file, name }) => `${file} asks for ${JSON.stringify(name)}`),
      ),
      ...observed(
        'no-module',
        lost.map(({ name }) => name),
        lost.map(({ name, module }) => `${name} imports ${module}`),
      ),
      ...observed(
        'no-function',
        uncallable.map(({ name }) => name),
        uncallable.map(({ name, module, callable }) => `${name} calls ${callable} of ${module}`),
      ),
    ]
  },
  notChecked: (stack, build) => [
    ...skipped('dependencies', startsIn(stack, build).has('not-ingested') ? [build.name] : []),
    ...skipped(
      'python-commands',
      startsIn(stack, build)
        .get('unknown')
        ?.map(({ name }) => name) ?? [],
    ),
  ],
}
