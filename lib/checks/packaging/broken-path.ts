import { basename } from 'node:path'
import { sortedDistinct } from '../../collections'
import { placementOf } from '../../ecosystems'
import type { Reference } from '../../facts'
import { derived } from '../../memo'
import type { AttributedBuild } from '../../release/attribution'
import { whyPathAbsent } from '../../release/absence'
import { holdersOf, isInInstallPrefix, locate, realPath } from '../../release/installing/file-system'
import { linksIn } from '../../release/installing/links'
import { isBuildPath, isBundle, isInLayout, isLibraryFolder, isSystemPackage } from '../../release/installing/places'
import { isScripted, presenceOf } from '../../release/installing/presence'
import { isOfLackingLibrary } from '../../release/loading/dependencies'
import { buildsDerivedBy, type Stack } from '../../release/stack'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Lists, Named } from '../wording'
import { seen } from '../seen'

type Fault = 'build' | 'absent' | 'stray' | 'unknown' | 'undecided'

/** Where systems keep their own programs, libraries and headers. */
const SYSTEM_PATH = /^\/(usr|s?bin|lib(32|64)?|etc|opt|nix|gnu|run)(\/|$)/

/** A virtual environment, or a Python of the manylinux images or of GitHub's runners. */
const BUILDERS_PYTHON = /\/\.?venv\/|^\/opt\/(python\/[cp]p\d+-|_internal\/|hostedtoolcache\/)/

function withoutVersion(path: string): string {
  return path.replace(/\.so(\.\d+)*$/, '.so')
}

/** By where their dangling links end. What is absent there is those links' finding. */
const danglingAt = buildsDerivedBy((stack, build) =>
  linksIn(stack, build)
    .flatMap(({ path, presence }) => (presence === 'absent' && realPath(stack, path)) || [])
    .map(withoutVersion),
)

function isReportedOtherwise(stack: Stack, path: string): boolean {
  const end = realPath(stack, path) ?? path
  return isOfLackingLibrary(stack, end) || danglingAt(stack, withoutVersion(end)).length > 0
}

/** CMake writes a path below the prefix only for the project's own files. In /usr, another package could yet hold it. */
function isStray(stack: Stack, build: AttributedBuild, path: string): boolean {
  const isOfEverySystem = isLibraryFolder(path) || /^(usr\/?)?(include|bin|share|libexec|\.)?\/?$/.test(path)
  return (
    isSystemPackage(build) &&
    !isOfEverySystem &&
    !isScripted(stack, path) &&
    whyPathAbsent(stack) === 'absent' &&
    stack.policy.provided.length === 0 &&
    !isReportedOtherwise(stack, path)
  )
}

function faultOf(stack: Stack, build: AttributedBuild, { path, role }: Reference): Fault | null {
  const isAbsolute = path.startsWith('/')
  const place = isAbsolute ? locate(stack, path, build) : path
  const isRelocated = isAbsolute && `/${place}` !== path
  const presence = presenceOf(stack, build, place, !isAbsolute || isRelocated)
  if (presence === 'present') return null
  const isForeign =
    isAbsolute && !isRelocated && (isBuildPath(path) || !SYSTEM_PATH.test(path) || BUILDERS_PYTHON.test(path))
  if (isForeign && !isInInstallPrefix(stack, path, build)) {
    // A folder may be an environment in use, whose files rightly name the place where it lies.
    return placementOf(build).isReadInPlace ? 'unknown' : 'build'
  }
  if (presence === 'outside' && role === 'cmake' && !isAbsolute && isStray(stack, build, path)) return 'stray'
  // A bundle carries no interpreter of its own.
  if (presence === 'outside' || (role === 'interpreter' && isBundle(build))) return null
  return presence === 'absent' && isReportedOtherwise(stack, place) ? null : presence
}

/** What would be a fault under a condition is none until the condition is known to hold. */
function judged(stack: Stack, build: AttributedBuild, reference: Reference): Fault | null {
  if (reference.role !== 'undecided') return faultOf(stack, build, reference)
  return reference.path === '?' || faultOf(stack, build, reference) ? 'undecided' : null
}

const faultsIn = derived((stack: Stack, build: AttributedBuild) =>
  (build.installation?.references ?? [])
    .filter(({ role, file }) => role !== 'opencl-driver' && isInLayout(file))
    .filter(
      ({ role, file }) =>
        role !== 'interpreter' || holdersOf(stack, file).some((each) => each.file.isExecutable !== false),
    )
    .map((reference) => ({ ...reference, fault: judged(stack, build, reference) })),
)

type Kinds = Record<'build-path' | 'build-interpreter' | 'absent', Broken>

type Broken = Named & { files: string[] }

function kindOf(faults: (Reference & { fault: Fault | null })[]): keyof Kinds {
  if (faults.some(({ fault }) => fault !== 'build')) return 'absent'
  return faults.every(({ role }) => role === 'interpreter') ? 'build-interpreter' : 'build-path'
}

function message({ name, files, items }: Broken & Lists): string {
  return `In ${name}, ${listed(files, 2)} ${files.length > 1 ? 'name' : 'names'} ${listed(items, 2)}, which the release does not hold.`
}

export const brokenPath: StateCheck<Kinds> = {
  id: 'broken-path',
  title: 'File names a path that is not there',
  severity: 'blocker',
  explanation:
    "A CMake package file, a .pc file or a script's first line names a build or staging directory, or a file of ROCm's that no package of the release holds. CMake then refuses every project that uses the package, and the script does not start. It is a warning for a path in /usr that is not named after ROCm.",
  kinds: {
    absent: {
      message,
      remedy: ({ files = ['the file that names it'], items = ['the path'] }) =>
        `Ship ${listed(items, 2)}, or correct ${listed(files, 2)}.`,
    },
    'build-path': {
      when: 'For a build path',
      message,
      remedy: ({ files = ['the file'] }) =>
        `Keep the build's folders out of ${listed(files, 2)}: use \`$<BUILD_INTERFACE:…>\`, and stage with \`DESTDIR\`.`,
    },
    'build-interpreter': {
      when: "For the builder's interpreter",
      message,
      remedy: ({ files = ['the script'] }) =>
        `Start ${listed(files, 2)} with \`#!/usr/bin/env\` and the interpreter's name.`,
    },
  },
  reference: 'https://cmake.org/cmake/help/latest/manual/cmake-packages.7.html#creating-relocatable-packages',
  inspect(stack, build) {
    const own = faultsIn(stack, build).filter(
      ({ fault }) => fault === 'build' || fault === 'absent' || fault === 'stray',
    )
    if (own.length === 0) return []
    const files = sortedDistinct(own.map(({ file }) => basename(file)))
    const paths = sortedDistinct(own.map(({ path }) => path))
    return [
      {
        subject: packageSubject(build),
        severity: own.every(({ fault }) => fault === 'stray') ? 'warning' : 'blocker',
        kind: kindOf(own),
        fields: { name: build.name, files },
        items: paths,
        seen: own.map(({ path, file }) => seen(path, 'named', basename(file))),
        details: own.map(
          ({ file, path, fault }) => `${file} names ${fault === 'build' ? 'the build path ' : ''}${path}`,
        ),
      },
    ]
  },
  notChecked(stack, build) {
    const files = (wanted: Fault): string[] =>
      faultsIn(stack, build).flatMap(({ fault, file }) => (fault === wanted ? file : []))
    return [...skipped('paths', files('unknown')), ...skipped('undecided-paths', files('undecided'))]
  },
}
