import { groupBy } from '../../collections'
import { placementOf } from '../../ecosystems'
import {
  cmakeFilesAt,
  cmakeFilesOf,
  packageNameOf,
  seekersOf,
  versionFileOf,
} from '../../release/installing/cmake-files'
import { cmakeFaultsIn, type CmakeFault } from '../../release/installing/cmake-graph'
import type { AttributedBuild } from '../../release/attribution'
import type { Stack } from '../../release/stack'
import type { Severity } from '../../policy'
import { knownComponent } from '../../rocm/components'
import { listed } from '../../words'
import { packageSubject, type Observation, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

type Wanted = Named & { config: string; item: string; by: string; held: string | null }

const REFERENCE =
  'https://cmake.org/cmake/help/latest/manual/cmake-packages.7.html#creating-a-package-configuration-file'

/** A project's build can install the config of a library that it carries, which nobody asks its package for. */
function isStray(stack: Stack, build: AttributedBuild, config: string): boolean {
  const name = config.toLowerCase()
  const component = knownComponent(name, stack.componentNames) ?? build.component
  const isOneProject = !placementOf(build).unpackaged && knownComponent(build.component, stack.componentNames) !== null
  return isOneProject && component !== build.component && seekersOf(stack, name).length === 0
}

function observed<Kind extends CmakeFault['kind']>(
  stack: Stack,
  build: AttributedBuild,
  severities: Record<Kind, Severity>,
): Observation<Record<Kind, Wanted>>[] {
  return cmakeFaultsIn(stack, build)
    .filter(({ kind }) => kind in severities)
    .map(({ kind, held = null, ...fault }) => ({
      subject: packageSubject(build),
      kind: kind as Kind & string,
      fields: { ...fault, held, name: build.name },
      severity: isStray(stack, build, fault.config) ? 'warning' : severities[kind as Kind],
      items: [fault.item],
    }))
}

function fails({ name, config, by }: Wanted): string {
  return `find_package(${config}) fails with ${name}: ${by}`
}

type LinkKind = 'unloaded' | 'unexported' | 'undefined'
type LoadKind = Exclude<CmakeFault['kind'], LinkKind | 'undecided'>

export const cmakePackageBroken: StateCheck<Record<LoadKind, Wanted>> = {
  id: 'cmake-package-broken',
  title: 'CMake package does not load',
  severity: 'blocker',
  explanation:
    'A CMake package includes a file that is not there, calls an unknown command, imports a library without its file, or requires a ROCm package or a version that the release lacks. It is a warning if only the dependency on that package is missing, if `find_package` does not get to it at all, or for a stray config of another project that nothing asks for.',
  kinds: {
    include: {
      message: (fault) => `${fails(fault)} includes ${fault.item}, which the release does not hold.`,
      remedy: ({ item = 'the included file', by = 'the file that includes it' }) => `Ship ${item}, or leave out ${by}.`,
    },
    package: {
      when: 'For a required package',
      message: (fault) => `${fails(fault)} requires ${fault.item}, and the release has no CMake package of that name.`,
      remedy: ({ item = 'it' }) => `Ship the CMake files of ${item}, or stop requiring it.`,
    },
    version: {
      when: 'For a required version',
      message: (fault) => `${fails(fault)} requires ${fault.item}, and the release's has ${fault.held}.`,
      remedy: ({ item = 'that version' }) =>
        `Ship ${item} with its version file, or require the version that is there.`,
    },
    target: {
      when: 'For a target that it insists on',
      message: (fault) => `${fails(fault)} insists on the target ${fault.item}, which nothing that it loads defines.`,
      remedy: ({ item = 'the target' }) => `Export ${item}, or check for the name that is exported.`,
    },
    command: {
      when: 'For an unknown command',
      message: (fault) => `${fails(fault)} calls ${fault.item}, which only a project that has defined it can do.`,
      remedy: () => 'Start the file with `@PACKAGE_INIT@` and `include(CMakeFindDependencyMacro)`.',
    },
    template: {
      when: 'For a placeholder',
      message: (fault) => `${fails(fault)} still holds ${fault.item}.`,
      remedy: () => 'Install what `configure_package_config_file` makes, and not its template.',
    },
    location: {
      when: 'For a library without a file',
      message: ({ name, by, item }) => `In ${name}, ${by} imports ${item}, and nothing says where its file is.`,
      remedy: () => 'Install the exported file of the build type too, such as `…-targets-release.cmake`.',
    },
    folder: {
      when: 'For a required package out of reach',
      message: (fault) =>
        `${fails(fault)} requires ${fault.item}, whose config lies in ${fault.held}, where CMake does not look.`,
      remedy: ({ item = 'its package' }) => `Install the config in a folder that is named after ${item}.`,
    },
    misplaced: {
      when: 'For its own config out of reach',
      message: ({ name, config, by }) =>
        `find_package(${config}) does not look in ${by}, where ${name} has its config.`,
      remedy: ({ config = 'its package' }) => `Install the config in a folder that is named after ${config}.`,
    },
    'no-config': {
      when: 'For targets without a config',
      message: ({ name, config, item }) =>
        `${name} has ${item}, and no config by which find_package(${config}) gets to it.`,
      remedy: () => 'Install a config file that includes it.',
    },
    undeclared: {
      when: 'For a missing dependency',
      message: (fault) => `${fails(fault)} requires ${fault.item} from ${fault.held}, which is not installed with it.`,
      remedy: ({ name = 'the package', held = 'the one that it loads' }) => `Make ${name} depend on ${held}.`,
    },
  },
  reference: REFERENCE,
  inspect: (stack, build) =>
    observed(stack, build, {
      include: 'blocker',
      package: 'blocker',
      version: 'blocker',
      target: 'blocker',
      template: 'blocker',
      location: 'blocker',
      folder: 'blocker',
      misplaced: 'warning',
      'no-config': 'warning',
      command: 'warning',
      undeclared: 'warning',
    }),
}

export const cmakeTargetUndefined: StateCheck<Record<LinkKind, Wanted>> = {
  id: 'cmake-target-undefined',
  title: 'CMake target links to an undefined one',
  severity: 'warning',
  explanation:
    "An imported target links to a target that its package neither defines nor loads, so CMake refuses a project that has not found the other package by itself. It blocks if the target is ROCm's and no package of the release defines it.",
  kinds: {
    unloaded: {
      message: ({ name, config, by, item, held }) =>
        `In ${name}, ${by} links to ${item}, and find_package(${config}) does not load ${held ? `it from ${held}` : 'what defines it'}.`,
      remedy: ({ item = 'the target' }) =>
        `Call \`find_dependency\` in the config file for the package that defines ${item}.`,
    },
    unexported: {
      when: 'For its own target',
      message: ({ name, config, item }) =>
        `In ${name}, find_package(${config}) does not load the file that defines ${item}.`,
      remedy: ({ by = 'the config file' }) => `Include the file of exported targets in ${by}.`,
    },
    undefined: {
      when: 'For a target that nothing defines',
      message: ({ name, by, item }) => `In ${name}, ${by} links to ${item}, which no package of the release defines.`,
      remedy: ({ item = 'it' }) =>
        `Ship and load the package that exports ${item}, or link to it only in \`$<BUILD_INTERFACE:…>\`.`,
    },
  },
  reference: REFERENCE,
  inspect: (stack, build) =>
    observed(stack, build, { unloaded: 'warning', unexported: 'warning', undefined: 'blocker' }),
  notChecked: (stack, build) =>
    build.role === 'application'
      ? []
      : skipped(
          'cmake-packages',
          cmakeFaultsIn(stack, build).flatMap(({ kind, config }) => (kind === 'undecided' ? config : [])),
        ),
}

export const cmakeVersionMissing: StateCheck<Record<'no-version-file' | 'empty-version', Named>> = {
  id: 'cmake-version-missing',
  title: 'CMake package has no version file',
  severity: 'warning',
  explanation:
    'Without a version file beside its config file, `find_package` refuses a package to every project that names a version.',
  kinds: {
    'no-version-file': {
      message: ({ name, items }) =>
        `${name} has no CMake version file for ${listed(items, 3)}, so a request for any version fails.`,
      remedy: () => 'Make one with `write_basic_package_version_file`, and install it beside the config file.',
    },
    'empty-version': {
      when: 'If it states none',
      message: ({ name, items }) => `In ${name}, the CMake version file of ${listed(items, 3)} states no version.`,
      remedy: () => 'Give `write_basic_package_version_file` a `VERSION`.',
    },
  },
  reference: 'https://cmake.org/cmake/help/latest/command/find_package.html#config-mode-version-selection',
  inspect(stack, build) {
    const faults = cmakeFilesOf(build).flatMap((file) => {
      const name = packageNameOf(file)
      if (!name) return []
      const path = versionFileOf(stack, file)
      if (!path) return { name, kind: 'no-version-file' as const }
      const isEmpty = cmakeFilesAt(stack, path)[0]?.steps.some((step) => step.does === 'offer' && step.version === '')
      return isEmpty ? { name, kind: 'empty-version' as const } : []
    })
    return [...groupBy(faults, ({ kind }) => kind)].map(([kind, same]) => ({
      subject: packageSubject(build),
      kind,
      fields: { name: build.name },
      items: same.map(({ name }) => name),
    }))
  },
}
