import { distinct } from '../../collections'
import { pythonCommandsOf } from '../../release/installing/python-modules'
import { modulesForOtherPython, otherPythonOf, seriesOf } from '../../release/installing/python-versions'
import { declaresDependencies } from '../../release/installing/relations'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

export const pythonMismatch: StateCheck<Record<'module' | 'command', Named>> = {
  id: 'python-mismatch',
  title: 'Module is for another Python',
  severity: 'blocker',
  explanation:
    "A module lies in the folder of one version of Python, or is compiled for it, and the package's dependencies or a command's first line ask for another. Importing it fails.",
  kinds: {
    module: {
      message: ({ name, items }) => `${name} has ${listed(items, 3)} for another Python than it is installed with.`,
      remedy: ({ name = 'the package' }) => `Build ${name} with the Python that it depends on.`,
    },
    command: {
      when: 'For a command',
      message: ({ name, items }) =>
        `In ${name}, the module of ${listed(items, 3)} is for another Python than starts it.`,
      remedy: () => 'Name the Python that has the module in the first line.',
    },
  },
  reference: 'https://docs.python.org/3/library/site.html',
  inspect(stack, build) {
    if (!declaresDependencies(build)) return []
    const modules = modulesForOtherPython(build)
    const commands = pythonCommandsOf(build).flatMap((command) => {
      const python = otherPythonOf(stack, build, command)
      return python ? { ...command, python } : []
    })
    const about = { subject: packageSubject(build), fields: { name: build.name } }
    return [
      {
        ...about,
        kind: 'module' as const,
        items: distinct(modules.map(({ module }) => module.replaceAll('/', '.'))),
        details: modules.map((each) => `${each.file} is for Python ${listed(seriesOf(each))}`),
      },
      {
        ...about,
        kind: 'command' as const,
        items: commands.map(({ name }) => name),
        details: commands.map(({ name, module, python }) => `${name} imports ${module} in Python ${python}`),
      },
    ].filter(({ items }) => items.length > 0)
  },
}
