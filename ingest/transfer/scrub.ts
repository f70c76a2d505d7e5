import type { PackedCandidate } from '@/lib/db/backup/candidates'
import type { DistroBackup } from '@/lib/db/backup/read'
import { EntryDetail } from '@/lib/db/entry-detail'
import { blobWithoutUrlNames, buildWithoutUrlNames, urlNamesIn, withoutUrlNames, type Traces } from '@/lib/db/url-names'
import type { Build } from '@/lib/facts'

interface Backup {
  builds: Build[]
  distros: (DistroBackup & { namesNoUrls?: boolean | undefined })[]
  candidates: PackedCandidate[]
}

/** A backup of version 0.1.0, without what it kept of its sources' URLs. */
export async function scrubbed(backup: Backup): Promise<Backup> {
  const { builds, distros, candidates } = backup
  const releases = distros.flatMap(({ namesNoUrls, releases }) => (namesNoUrls ? [] : releases))
  const snapshots = releases.flatMap((release) => release.snapshots)
  const troubled = snapshots
    .flatMap(({ verdictsBefore, verdicts }) => [...verdictsBefore, ...verdicts])
    .flatMap(({ detail }) => EntryDetail.shape.troubled.safeParse(detail?.troubled).data ?? [])
  const held = ({ build: at, source }: { build: number; source: string }): Traces['snapshots'][number]['builds'] =>
    builds.slice(at, at + 1).map((build) => ({ ...build, source, paths: build.binaries.map(({ path }) => path) }))
  const names = urlNamesIn({
    snapshots: snapshots.map((snapshot) => ({ ...snapshot, builds: snapshot.builds.flatMap(held) })),
    failures: [
      ...troubled.map(({ name, cause }) => ({ source: name, cause })),
      ...snapshots.flatMap(({ unreadable }) => unreadable),
    ],
    files: [],
    otherSources: [],
    publicNames: [...distros, ...releases].map(({ name }) => name),
  })
  if (names.size === 0) return backup
  return {
    builds: builds.map((build) => buildWithoutUrlNames(build, names)),
    distros: distros.map((distro) => ({ ...distro, releases: withoutUrlNames(distro.releases, names) })),
    candidates: await Promise.all(
      candidates.map(async (each) => ({ ...each, assessment: await blobWithoutUrlNames(each.assessment, names) })),
    ),
  }
}
