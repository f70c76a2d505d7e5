import { textOf } from '@/ingest/archives/entry'
import { tarEntries } from '@/ingest/archives/tar'
import { quoted } from '@/ingest/text/lines'
import { distinct } from '@/lib/collections'
import { pacman } from '@/lib/ecosystems/pacman'
import { InputError } from '@/lib/errors'
import { indexEntry, type IndexEntry } from '../index-entry'
import type { PackageFilter } from '../selection'

/** An empty line ends the section. */
function linesOf(desc: string, section: string): string[] {
  const [, after = ''] = `\n${desc}`.split(`\n%${section}%\n`)
  const [lines = ''] = after.split('\n\n')
  return lines.split('\n').filter(Boolean)
}

/** A line is `name>=1`, or a soname as `libname.so=1-64` or `lib:libname.so.1`, which counts without its prefix too. */
function related(desc: string, section: string): string[] {
  const { namesIn, plainNamesIn } = pacman.relations
  return distinct(linesOf(desc, section).flatMap((line) => [...plainNamesIn(line), ...namesIn(line)]))
}

/** alpm-repo-db(7): a tar archive with one `desc` file for each package, in which a value follows its `%NAME%` line. */
export async function parseDatabase(chunks: AsyncIterable<Buffer>, wants: PackageFilter): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = []
  for await (const entry of tarEntries(chunks)) {
    if (entry.kind !== 'file' || !entry.path.endsWith('/desc')) continue
    const text = await textOf(entry)
    const desc = new Map([...text.matchAll(/^%(\w+)%\n(.+)/gm)].map(([, key, value]) => [key, value]))
    const name = desc.get('NAME')
    if (!name) throw new InputError(`${quoted(entry.path)} has no %NAME%`)
    const listed = {
      version: desc.get('VERSION'),
      needs: () => related(text, 'DEPENDS'),
      provides: () => related(text, 'PROVIDES'),
      describe: () => ({
        version: desc.get('VERSION') ?? '',
        architecture: desc.get('ARCH') ?? '',
        file: desc.get('FILENAME'),
        dependencies: linesOf(text, 'DEPENDS'),
        relations: { provides: linesOf(text, 'PROVIDES'), conflicts: linesOf(text, 'CONFLICTS') },
      }),
    }
    if (!wants(name, desc.get('BASE'), listed)) continue
    entries.push(
      indexEntry({
        name,
        version: listed.version,
        architecture: desc.get('ARCH'),
        file: desc.get('FILENAME'),
        algorithm: 'sha256',
        checksum: desc.get('SHA256SUM'),
        size: desc.get('CSIZE'),
      }),
    )
  }
  return entries
}
