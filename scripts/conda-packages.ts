import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { Readable } from 'node:stream'
import { z } from 'zod'
import type { Parse } from '@/ingest/sources/applications'
import { compareRevisions, parseRepodata } from '@/ingest/sources/conda/parse'
import type { KeptIndex } from '@/lib/facts/source-index'
import { conda } from '@/lib/ecosystems/conda'
import { compareCondaVersions } from '@/lib/ecosystems/conda/version-order'
import { isRocmPackage } from '@/lib/rocm/components'
import { distinct, groupBy } from '@/lib/collections'
import { keptOf, selectedFrom, type Downloaded } from './sample-selection'

const SUBDIR = 'linux-64'

const CondaRecord = z.looseObject({
  fn: z.string(),
  name: z.string(),
  version: z.string(),
  build: z.string(),
  depends: z.array(z.string()),
})
type CondaRecord = z.infer<typeof CondaRecord>
const SearchResult = z.object({ result: z.object({ pkgs: z.array(CondaRecord) }) })

/** The ROCm version, as `6.3`, that a package is part of or was built for. */
function rocmVersionOf({ name, version, depends }: CondaRecord): string | undefined {
  return [`${name} ${version}`, ...depends.toSorted()]
    .filter((spec) => isRocmPackage(spec.replace(/ .*/, '')))
    .map((spec) => / \D*(\d+\.\d+)/.exec(spec)?.[1])
    .find(Boolean)
}

function asIndex(records: CondaRecord[]): Parse {
  const repodata = Buffer.from(JSON.stringify({ packages: Object.fromEntries(records.map((each) => [each.fn, each])) }))
  return (wants) => parseRepodata(Readable.from(repodata), SUBDIR, wants)
}

/** An environment can have the channel's newest libstdc++ and libgcc with any ROCm. Its glibc is that of its host. */
function runtimeIndex(records: CondaRecord[]): Promise<KeptIndex> {
  const runtimes = Object.values(conda.relations.runtimes).flat()
  const listed = records.filter(({ name }) => runtimes.includes(name))
  return keptOf(asIndex(listed), { format: 'conda', isPart: true, keepsEveryBuild: true }, [])
}

/**
 * Has micromamba fetch and verify conda-forge's packages into `folder`, as one release for each ROCm version, oldest
 * first. They are partial, since an environment mixes the packages of several versions.
 */
export async function downloadCondaForge(folder: string): Promise<Downloaded[]> {
  const root = join(folder, 'conda-forge')
  const cache = join(root, 'pkgs')
  const micromamba = (...args: string[]): string =>
    execFileSync('micromamba', [...args, '--override-channels', '-c', 'conda-forge', '--platform', SUBDIR, '--json'], {
      env: { ...process.env, MAMBA_ROOT_PREFIX: root, CONDA_PKGS_DIRS: cache },
      encoding: 'utf8',
      maxBuffer: Infinity,
    })
  const records = SearchResult.parse(JSON.parse(micromamba('search', '*'))).result.pkgs
  const byVersion = groupBy(records, (each) => rocmVersionOf(each) ?? '')
  const versions = distinct(
    records.filter(({ name }) => isRocmPackage(name)).flatMap((each) => rocmVersionOf(each) ?? []),
  )
  const index = await runtimeIndex(records)
  const releases: Downloaded[] = []
  for (const release of versions.sort(compareCondaVersions)) {
    const own = byVersion.get(release) ?? []
    const { entries, oversized } = await selectedFrom(asIndex(own), compareRevisions)
    const chosen = own.filter(({ fn }) => entries.some(({ file }) => file === `${SUBDIR}/${fn}`))
    const specs = chosen.map(({ name, version, build }) => `${name}==${version}=${build}`)
    micromamba('create', '--yes', '--download-only', '--no-deps', '--name', 'sample', ...specs)
    const cached = readdirSync(cache, { recursive: true, encoding: 'utf8' })
    const files = chosen.map(({ fn }) => join(cache, cached.find((path) => basename(path) === fn) ?? fn))
    releases.push({ distro: 'conda-forge', release, files, oversized, complete: false, index })
  }
  return releases
}
