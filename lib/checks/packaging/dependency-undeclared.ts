import { basename } from 'node:path'
import { sortedDistinct } from '../../collections'
import { placementOf } from '../../ecosystems'
import { includeName, includeRoot, isInternal } from '../../facts/header-paths'
import { derived } from '../../memo'
import type { AttributedBuild } from '../../release/attribution'
import { headersNamed } from '../../release/headers/header-packages'
import {
  followLinks,
  holdersOf,
  linksAt,
  locate,
  packagesBelow,
  realPath,
  scriptedLinksAt,
} from '../../release/installing/file-system'
import { isInLayout, rocmPrefixOf } from '../../release/installing/places'
import { isScripted } from '../../release/installing/presence'
import {
  closureOf,
  declaresDependencies,
  lacksDependency,
  lacksFileOf,
  recommends,
} from '../../release/installing/relations'
import { packagesLackedBy, pythonCommandsOf } from '../../release/installing/python-modules'
import { needsOf } from '../../release/loading/edges'
import { onLoaderPath, statedPaths } from '../../release/loading/loader'
import { configuredFrom } from '../../release/loading/misses'
import { isRocmLibrary, isSystemLibrary } from '../../release/loading/origins'
import { isPlugIn } from '../../release/loading/plug-ins'
import { consumersIn, librariesOfStem, type Stack } from '../../release/stack'
import { componentOfFolder } from '../../rocm/components'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import { seen } from '../seen'
import type { Named } from '../wording'

const VERBS = {
  link: 'links to',
  symlink: 'leads to',
  include: 'includes',
  cmake: 'names',
  import: 'imports',
  'ld.so.conf': 'needs',
  prefix: 'needs',
}

/** Something of a package that takes a file from elsewhere, with the packages that could give it. */
interface Use {
  user: string
  how: keyof typeof VERBS
  taken: string
  givers: AttributedBuild[]
  /** The package is of use without it, as it is without one of its plug-ins. */
  isOptional: boolean
  /** It is under a condition that no compiler has decided. */
  isUndecided?: boolean
}

function linkUses(stack: Stack, build: AttributedBuild): Use[] {
  return consumersIn(stack, build).flatMap((consumer) =>
    needsOf(stack, consumer).flatMap(({ name, library, isFound }) => {
      // The system has such a library too, unless the binary's own run path leads to this one.
      if (!library || (isSystemLibrary(library.stem) && !isFound)) return []
      if (consumer.isApplication && !isRocmLibrary(stack, library)) return []
      const twins = librariesOfStem(stack, library.stem).filter(
        (other) => other.name === library.name && other.file.architecture === library.file.architecture,
      )
      const givers = [library, ...twins].map((each) => each.build)
      return { user: consumer.name, how: 'link', taken: name, givers, isOptional: isPlugIn(stack, consumer) }
    }),
  )
}

function loaderConfigUses(stack: Stack, build: AttributedBuild): Use[] {
  return configuredFrom(stack, build).map(({ chain: [root], asker, name, configurers }) => ({
    user: (root ?? asker).name,
    how: 'ld.so.conf',
    taken: `the ld.so.conf entry for ${name}`,
    givers: configurers,
    isOptional: isPlugIn(stack, root ?? asker),
  }))
}

/** A run path can lead through a link that another package's script makes, as /opt/rocm is. */
function prefixUses(stack: Stack, build: AttributedBuild): Use[] {
  return consumersIn(stack, build).flatMap((consumer) =>
    needsOf(stack, consumer).flatMap(({ name, library, isFound }) => {
      if (!library || !isFound || onLoaderPath(stack, library).length > 0) return []
      const ways = statedPaths(stack, name, [consumer])
        .flatMap((path) => followLinks(stack, path) ?? [])
        .filter(({ path }) => path === library.file.path)
        .map(({ links }) => links.find((link) => 'isSure' in link)?.path ?? '')
      if (ways.length === 0 || ways.includes('')) return []
      const givers = ways.flatMap((path) => scriptedLinksAt(stack, path).map((link) => link.build))
      // Whoever loads a library may have loaded what that needs.
      const isOptional = consumer.file.kind !== 'program'
      return { user: consumer.name, how: 'prefix', taken: `the link /${ways[0]}`, givers, isOptional }
    }),
  )
}

/** CMake refuses a package file that names an absent path. The system has the folders that are not ROCm's own. */
function cmakeUses(stack: Stack, build: AttributedBuild): Use[] {
  return (build.installation?.references ?? [])
    .filter(({ role, file }) => role === 'cmake' && isInLayout(file))
    .flatMap(({ file, path }) => {
      const followed = followLinks(stack, path.startsWith('/') ? locate(stack, path, build) : path)
      if (!followed || isScripted(stack, followed.path)) return []
      const isOurs = rocmPrefixOf(followed.path) ?? componentOfFolder(`${followed.path}/`, stack.componentNames)
      const holders = holdersOf(stack, followed.path).map((each) => each.build)
      const linkers = followed.links.map((link) => linksAt(stack, link.path).map((each) => each.build))
      return [...linkers, [...holders, ...(isOurs ? packagesBelow(stack, followed.path) : [])]].map((givers) => ({
        user: basename(file),
        how: 'cmake',
        taken: path,
        givers,
        isOptional: false,
      }))
    })
}

function commandUses(stack: Stack, build: AttributedBuild): Use[] {
  return pythonCommandsOf(build).map((command) => ({
    user: command.name,
    how: 'import',
    taken: command.module,
    givers: packagesLackedBy(stack, build, command),
    isOptional: false,
  }))
}

function symlinkUses(stack: Stack, build: AttributedBuild): Use[] {
  return (build.installation?.symlinks ?? [])
    .filter(({ path }) => path.endsWith('.so'))
    .map(({ path }) => {
      const taken = realPath(stack, path) ?? ''
      return {
        user: path,
        how: 'symlink',
        taken,
        givers: holdersOf(stack, taken).map((each) => each.build),
        isOptional: false,
      }
    })
}

/** Headers that a ROCm package may carry a copy of, while its neighbours use the system's. */
const SYSTEM_HEADER =
  /^(CL|GL|EGL|llvm(-c)?|clang(-c)?|(lib)?drm|boost|fmt|gtest|nlohmann)\/|^(omp|(lib|g)?elf|numa|zlib|zstd|sqlite3|xf86drm)\.h$/

/** Any other folder of headers is private to a tool, as a compiler's own is, or is named by whoever wants it. */
const SHARED_ROOT = /^(usr\/(local\/)?|opt\/rocm[^/]*\/(core[^/]*\/)?)?include(\/|$)/

/** A Python module compiles its headers itself, with folders and generated headers of its own choosing. */
const PYTHON_DATA = /\/(site|dist)-packages\//

/** An include counts if it is under no condition, or the compiler followed it. */
function includeUses(stack: Stack, build: AttributedBuild): Use[] {
  const opened = new Set(build.api?.included.map(includeName))
  const own = new Set(build.headers.names())
  const failed = new Set(build.api?.failures.map(({ header }) => header))
  return build.headers.items().flatMap(({ name: path, includes, alwaysIncludes }) => {
    const isPublic = !isInternal(includeName(path))
    const isSure = (name: string): boolean =>
      opened.has(name) || (isPublic && alwaysIncludes.split('\n').includes(name))
    const isUnread = isPublic && (!build.api || failed.has(includeName(path)))
    return includes
      .split('\n')
      .filter((name) => (isSure(name) || isUnread) && !SYSTEM_HEADER.test(name))
      .map((name) => {
        const givers = headersNamed(stack, name)
          .filter((each) => SHARED_ROOT.test(each.path) || includeRoot(each.path) === includeRoot(path))
          .map((each) => each.build)
        const isBeside = own.has(path.replace(/[^/]*$/, () => name))
        return {
          user: includeName(path),
          how: 'include',
          taken: name,
          givers: isBeside ? [] : givers,
          isOptional: PYTHON_DATA.test(path),
          isUndecided: !isSure(name),
        }
      })
  })
}

/** An application's headers for ROCm are those of one back end among several, which its users need not include. */
function usesOf(stack: Stack, build: AttributedBuild): Use[] {
  const forBuilding = build.role === 'application' ? [] : [symlinkUses, includeUses, cmakeUses, commandUses]
  return [linkUses, loaderConfigUses, prefixUses, ...forBuilding].flatMap((uses) => uses(stack, build))
}

/** Users often install the wheels of an SDK side by side, or through one that requires them all. */
function wheelUses(stack: Stack, build: AttributedBuild): Use[] {
  return placementOf(build).isSitePackages ? linkUses(stack, build).map((use) => ({ ...use, isOptional: true })) : []
}

const unmetIn = derived((stack: Stack, build: AttributedBuild) =>
  (declaresDependencies(build) ? usesOf : wheelUses)(stack, build).flatMap((use) => {
    const lacks = declaresDependencies(build) ? lacksDependency : lacksFileOf
    const answers = use.givers.map((giver) => lacks(stack, build, giver))
    const [giver] = use.givers
    if (!giver || answers.includes(false)) return []
    // A part that is only ever installed through the package that it uses cannot be without it.
    const isPartOfGiver = closureOf(stack, giver).builds.has(build) && giver.component === build.component
    const isWished = recommends(stack, build, giver)
    if (isPartOfGiver || (use.isOptional && isWished)) return []
    return { ...use, giver, isSure: !answers.includes(null) && !use.isUndecided, isWished }
  }),
)

type Kinds = { undeclared: Named & Record<'user' | 'verb' | 'taken', string> }

export const dependencyUndeclared: StateCheck<Kinds> = {
  id: 'dependency-undeclared',
  title: 'Dependency not declared',
  severity: 'blocker',
  explanation:
    "The package uses another one without depending on it, directly or through others. The use can be a library, a header, a command's Python module, a path in a CMake file, an ld.so.conf entry or a link that a script makes. Installed alone, it does not load or compile. It is a warning between wheels, where the other package is recommended, or only a plug-in or a header of a Python module uses it.",
  kinds: {
    undeclared: {
      message: ({ name, items, user, verb, taken }) =>
        `${name} does not depend on ${listed(items)}, though ${user} ${verb} ${taken}.`,
      remedy: ({ name = 'the package', items = ['the other package'] }) =>
        `Add ${listed(items)} to the dependencies of ${name}.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-binary.html#dependencies',
  onApplications: 'blocker',
  inspect(stack, build) {
    const uses = unmetIn(stack, build).filter(({ isSure }) => isSure)
    if (!uses[0]) return []
    const packages = sortedDistinct(uses.map(({ giver }) => giver.name))
    const { user, how, taken } = uses[0]
    return [
      {
        subject: packageSubject(build),
        severity: uses.every(({ isWished, isOptional }) => isWished || isOptional) ? 'warning' : 'blocker',
        kind: 'undeclared',
        fields: { name: build.name, user, verb: VERBS[how], taken },
        items: packages,
        seen: uses.map((use) => seen(use.giver.name, 'used', use.how)),
        details: uses.map((use) => `${use.user} ${VERBS[use.how]} ${use.taken} of ${use.giver.name}`),
      },
    ]
  },
  notChecked: (stack, build) =>
    unmetIn(stack, build).flatMap(({ giver, isUndecided }, _, all) =>
      all.some((use) => use.isSure && use.giver === giver)
        ? []
        : skipped(isUndecided ? 'conditional-includes' : 'dependencies', [build.name]),
    ),
}
