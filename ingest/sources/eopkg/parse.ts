import { InputError } from '@/lib/errors'
import { indexEntry, type IndexEntry } from '../index-entry'
import { newestOfEach, type PackageFilter } from '../selection'
import type { Revision } from '../source'
import { xmlRecords, type XmlElement, type XmlRecord } from '../xml-records'
import { eopkg } from '@/lib/ecosystems/eopkg'
import { spelledRelation } from '@/lib/ecosystems/eopkg/relations'

const CHOICE = 'RuntimeDependencies/AnyDependency'
const NEEDS = ['RuntimeDependencies/Dependency', `${CHOICE}/Dependency`]
const CONFLICTS = 'Conflicts/Package'

function spelled({ text, attributes }: XmlElement): string {
  return spelledRelation(text, (name) => attributes[name])
}

/** A choice ends after its alternatives. */
function dependenciesOf(record: XmlRecord): string[] {
  const alternatives: string[] = []
  return record.all(...NEEDS, CHOICE).flatMap((element) => {
    if (element.path !== CHOICE) alternatives.push(spelled(element))
    return element.path.startsWith(`${CHOICE}/`) ? [] : alternatives.splice(0).join(' | ') || []
  })
}

/** The index gives the release number apart, and a package has it at the end of its version. */
export function compareReleases(a: Revision, b: Revision): number {
  return eopkg.versions.compare(`${a.version}-${a.release ?? 0}`, `${b.version}-${b.release ?? 0}`)
}

/** The first update in a package's history is its newest. */
export async function parseEopkgIndex(chunks: AsyncIterable<Buffer>, wants: PackageFilter): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = []
  for await (const record of xmlRecords(chunks, 'PISI', 'Package', [...NEEDS, CHOICE, CONFLICTS])) {
    const name = record.get('Name')
    if (!name) throw new InputError('has a package without a name')
    const listed = {
      version: record.get('History/Update/Version'),
      needs: () => record.all(...NEEDS).map(({ text }) => text),
      provides: () => [],
      describe: () => ({
        version: `${record.get('History/Update/Version')}-${record.get('History/Update@release') ?? 0}`,
        architecture: record.get('Architecture') ?? '',
        file: record.get('PackageURI'),
        dependencies: dependenciesOf(record),
        relations: { conflicts: record.all(CONFLICTS).map(spelled) },
      }),
    }
    if (!wants(name, record.get('Source/Name'), listed)) continue
    const entry = indexEntry({
      name,
      version: listed.version,
      architecture: record.get('Architecture'),
      file: record.get('PackageURI'),
      algorithm: 'sha1',
      checksum: record.get('PackageHash'),
      size: record.get('PackageSize'),
    })
    entries.push({ ...entry, release: Number(record.get('History/Update@release')) || 0 })
  }
  return newestOfEach(entries, compareReleases)
}
