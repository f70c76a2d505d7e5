import { loadBackup } from '@/ingest/transfer/read'
import { sum } from '@/lib/collections'
import { ALL_ROLES } from '@/lib/db/builds'
import { findRelease } from '@/lib/db/releases'
import { loadFacts } from '@/lib/db/snapshots'
import type { Store } from '@/lib/db/store'
import { emptyContents, librariesOf, type Build } from '@/lib/facts'
import { factSet } from '@/lib/facts/fact-set'
import { packagePath } from '@/lib/paths'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { withScratchStore } from '../scratch-store'

export const DISTRO = 'generated'

function exportCount(build: Build): number {
  return sum(librariesOf(build), ({ exports }) => exports.count)
}

export function sampleBuilds(release: string): Promise<Build[]> {
  return withScratchStore(async (store) => {
    await loadBackup(store, packagePath('prisma', 'sample.rhx'), { isOurs: true })
    return (await loadFacts(store.db, (await findRelease(store.db, 'debian', release)).current, ALL_ROLES)).builds
  })
}

/** 60 packages: the 30 libraries of the sample's sid with the fewest exports, for two architectures. */
export async function firstRelease(): Promise<Build[]> {
  return (await sampleBuilds('sid'))
    .filter((build) => exportCount(build) > 0)
    .sort((a, b) => exportCount(a) - exportCount(b))
    .slice(0, 30)
    .flatMap((build) =>
      ['x86_64', 'aarch64'].map((architecture) => ({
        ...build,
        id: `${build.id}-${architecture}`,
        architecture,
        binaries: build.binaries.map((binary) => ({ ...binary, architecture })),
      })),
    )
}

/** A new version in which each library has renamed one export. */
export function nextVersion(build: Build, number: number): Build {
  const binaries = build.binaries.map((library) => {
    if (library.kind !== 'library') return library
    const renamed = library.exports
      .items()
      .map((symbol, at) => (at === 0 ? { ...symbol, name: `generated_${number}` } : symbol))
    return { ...library, exports: factSet(renamed) }
  })
  return { ...build, id: `generated-${number}`, version: `${build.version}+${number}`, binaries }
}

/** Gives a function that publishes releases named 1, 2, 3… up to a count, with one package changed in each. */
export function releaseMaker(store: Store, first: Build[]): (count: number) => Promise<void> {
  const builds = [...first]
  let made = 0
  return async (count) => {
    while (made < count) {
      const changed = made++ % builds.length
      builds[changed] = nextVersion(builds[changed] as Build, made)
      const contents = { ...emptyContents(), builds }
      await publish(store, { distro: DISTRO, release: String(made), source: MANUAL, complete: true, contents })
    }
  }
}

const RUNTIME = /amdhip64|hsa-runtime|comgr/

/** A release with nine more projects for each that it has. Each set of copies links to its own, and to the one runtime. */
export function tenfold(builds: Build[]): Build[] {
  const copied = builds.flatMap(librariesOf).filter(({ path }) => !RUNTIME.test(path))
  const sonames = new Set(copied.map(({ soname }) => soname))
  const symbols = new Set(copied.flatMap(({ exports }) => exports.names()))
  const copyOf = (build: Build, letter: string): Build => {
    const own = (name: string): string => name.replace(/(?<=^|\/)(lib)?(?=[^/]*$)/, `$1copy${letter}`)
    const renamed = <T extends { name: string }>(symbol: T): T => ({ ...symbol, name: `${symbol.name}_${letter}` })
    const binaries = build.binaries.map((binary) => {
      const needed = binary.needed.map((name) => (sonames.has(name) ? own(name) : name))
      const imports = factSet(binary.imports.items().map((each) => (symbols.has(each.name) ? renamed(each) : each)))
      const moved = { ...binary, path: own(binary.path), needed, imports }
      if (moved.kind !== 'library') return moved
      return {
        ...moved,
        soname: moved.soname && own(moved.soname),
        exports: factSet(moved.exports.items().map(renamed)),
      }
    })
    const { source, dependencies } = build.manifest
    const manifest = {
      ...build.manifest,
      source: own(source ?? build.name),
      dependencies: dependencies.map((each) => (RUNTIME.test(each) ? each : own(each))),
    }
    const files = factSet(binaries.map(({ path }) => ({ name: path, size: 1, isExecutable: true })))
    const installation = build.installation && {
      ...build.installation,
      files,
      symlinks: [],
      references: [],
      provides: [],
    }
    const rest = { installation, headers: factSet([]), api: null }
    return { ...build, ...rest, id: `${build.id}-${letter}`, name: own(build.name), manifest, binaries }
  }
  return builds.concat(...[...'abcdefghi'].map((letter) => builds.map((build) => copyOf(build, letter))))
}
