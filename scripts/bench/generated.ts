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

/** The same package as another project would have it: its own names and exports, on the same libraries of ROCm's. */
export function copyOf(build: Build, number: number): Build {
  const own = (name: string): string => name.replace(/(?<=^|\/)(lib)?(?=[^/]*$)/, `$1copy${'abcdefghi'[number]}`)
  const binaries = build.binaries.map((binary) => {
    const moved = { ...binary, path: own(binary.path) }
    if (moved.kind !== 'library') return moved
    const exports = factSet(moved.exports.items().map((symbol) => ({ ...symbol, name: `${symbol.name}_${number}` })))
    return { ...moved, soname: moved.soname && own(moved.soname), exports }
  })
  const manifest = { ...build.manifest, source: own(build.manifest.source ?? build.name) }
  const files = factSet(binaries.map(({ path }) => ({ name: path, size: 1, isExecutable: true })))
  const installation = build.installation && {
    ...build.installation,
    files,
    symlinks: [],
    references: [],
    provides: [],
  }
  const rest = { installation, headers: factSet([]), api: null }
  return { ...build, ...rest, id: `${build.id}-${number}`, name: own(build.name), manifest, binaries }
}
