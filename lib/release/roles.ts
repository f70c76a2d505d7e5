// Which packages are ROCm, and which only use it. docs/applications.md gives the rules.
import { closure, groupBy, oncePer } from '../collections'
import { librariesOf, binaryName, type Build } from '../facts'
import { globMatcher } from '../glob'
import { isNamedByFile } from './attribution'
import { isRocmPackage, knownComponent, type ComponentNames } from '../rocm/components'
import { isRocmName, rocmPrefixOf } from './installing/places'
import type { Policy } from '../policy'
import type { Role } from '../policy/role'
import { ecosystemOf } from '../ecosystems'

const AMD_HOMEPAGE =
  /^https?:\/\/(github\.com\/(ROCm[\w-]*|RadeonOpenCompute|GPUOpen-ProfessionalCompute-Libraries)\/|([\w-]+\.)*amd\.com(\/|$))/i

/** How a ROCm project that is newer than the table of components is likely to be named. */
const ROCM_STYLE = /^(lib)?(roc(?!k)|hip|hsa|amd)/

const TESTS = /-(tests?|bench|benchmarks?|examples|samples)[\d.]*$/

const rulesOf = oncePer(({ roles }: Policy) =>
  Object.entries(roles).map(([glob, role]) => ({ glob, matches: globMatcher(glob), role })),
)

/** A package's own name outranks its source's, and either outranks a pattern. */
function statedRole(policy: Policy, { name, manifest: { source } }: Build): Role | undefined {
  const rules = rulesOf(policy)
  const rule =
    rules.find(({ glob }) => glob === name) ??
    rules.find(({ glob }) => glob === source) ??
    rules.find(({ matches }) => matches(name) || (source !== null && matches(source)))
  return rule?.role
}

/** Packagers also give a ROCm project's manual or their own ROCm team's page, which say nothing against it. */
function hasOtherMaker({ manifest: { homepage } }: Build): boolean {
  return Boolean(homepage) && !/rocm|amd|readthedocs/i.test(homepage ?? '')
}

function isPartOfRocm(build: Build, names: ComponentNames): boolean {
  const { source, homepage } = build.manifest
  return (
    isRocmPackage(build.name, source) ||
    [build.name, source].some((name) => name !== null && knownComponent(name, names) !== null) ||
    build.binaries.some(({ path }) => rocmPrefixOf(path) !== null) ||
    AMD_HOMEPAGE.test(homepage ?? '') ||
    (ROCM_STYLE.test(build.name) && !hasOtherMaker(build))
  )
}

function librariesAskedFor({ binaries }: Build): string[] {
  return binaries.flatMap(({ needed }) => needed)
}

export function packagesAskedFor(build: Build): string[] {
  return build.manifest.dependencies.flatMap(ecosystemOf(build).relations.plainNamesIn)
}

/** `virtual` holds the names that ROCm's packages provide, such as `opencl-icd`. */
function usesRocm(build: Build, names: ComponentNames, virtual: Set<string>): boolean {
  const opened = build.binaries.flatMap(({ opens }) => opens)
  const packages = packagesAskedFor(build)
  return (
    [...librariesAskedFor(build), ...opened, ...packages].some((name) => isRocmName(name, names)) ||
    packages.some((name) => virtual.has(name))
  )
}

function sonamesOf(build: Build): string[] {
  return librariesOf(build).map(binaryName)
}

function indexed(builds: Build[], keysOf: (build: Build) => string[]): (keys: string[]) => Build[] {
  const byKey = groupBy(
    builds.flatMap((build) => keysOf(build).map((key) => ({ key, build }))),
    ({ key }) => key,
  )
  return (keys) => keys.flatMap((key) => byKey.get(key) ?? []).map(({ build }) => build)
}

/** A package counts as ROCm unless it is shown to be an application, since ROCm's are judged on more. */
export function rolesIn(builds: Build[], policy: Policy, names: ComponentNames): (build: Build) => Role {
  const stated = new Map(builds.map((build) => [build, statedRole(policy, build)]))
  const unstated = builds.filter((build) => !stated.get(build))
  const core = builds.filter((build) => (stated.get(build) ?? (isPartOfRocm(build, names) && 'rocm')) === 'rocm')
  // RPM also lists each soname as provided, those of the system's libraries that a package carries too.
  const provided = core.flatMap(
    (build) => build.installation?.provides.flatMap(ecosystemOf(build).relations.plainNamesIn) ?? [],
  )
  const virtual = new Set(provided.filter((name) => name !== '' && !name.includes('.so')))
  // ROCm links to UCX and to MPI, which stay applications.
  const helpers = unstated.filter((build) => !(hasOtherMaker(build) && usesRocm(build, names, virtual)))
  const giving = indexed(helpers, (build) => sonamesOf(build).filter((soname) => !isRocmName(soname, names)))
  const rocm = closure(core, (build) => giving(librariesAskedFor(build)))
  const open = unstated.filter((build) => !rocm.has(build) && !isNamedByFile(build))
  const sourceOf = ({ manifest, name }: Build): string[] => [manifest.source ?? name]
  const siblings = indexed(open, sourceOf)
  const askingFor = indexed(open, (build) => [...librariesAskedFor(build), ...packagesAskedFor(build)])
  const applications = closure(
    [
      ...open.filter((build) => usesRocm(build, names, virtual)),
      ...builds.filter((each) => stated.get(each) === 'application'),
    ],
    (build) => [...siblings(sourceOf(build)), ...askingFor([build.name, ...sonamesOf(build)])],
  )
  return (build) =>
    stated.get(build) ?? (applications.has(build) ? 'application' : TESTS.test(build.name) ? 'test' : 'rocm')
}
