import { InstalledFiles } from '@/ingest/formats/installation'
import type { Parse } from '@/ingest/sources/applications'
import { packageArchitecture } from '@/lib/ecosystems/architectures'
import { IndexNames, type IndexTraits } from '@/ingest/sources/excerpt'
import type { IndexEntry } from '@/ingest/sources/index-entry'
import { declaredRelations, emptyManifest, type Build, type DeclaredRelations } from '@/lib/facts'
import { factSet } from '@/lib/facts/fact-set'
import { installabilityOf } from '@/lib/release/solving/installability'
import { stackOf, type ReleaseFacts } from '@/lib/release/stack'
import { build, release } from './facts'

export type Stated = Partial<DeclaredRelations & Pick<Build, 'format' | 'architecture' | 'binaries'>> & {
  depends?: string[]
  files?: string[]
}

/** A package that is little more than its relations. `title` is its name and its version. */
export function related(title: string, stated: Stated = {}): Build {
  const { depends = [], files = [], format = 'deb', architecture = 'x86_64', binaries = [], ...relations } = stated
  const [name = '', version = '1'] = title.split(' ')
  const paths = [...files, ...binaries.map(({ path }) => path)]
  return build(name, binaries, {
    version,
    format,
    architecture,
    manifest: { ...emptyManifest(), dependencies: depends },
    relations: declaredRelations(relations),
    installation: {
      ...new InstalledFiles().facts({ format, name, version }),
      files: factSet(paths.map((path) => ({ name: path, size: 1, isExecutable: true }))),
    },
  })
}

/** What a pull would publish that takes these entries of an index, if each package were just as the index says. */
export async function pulled(parse: Parse, traits: IndexTraits, taken: IndexEntry[]): Promise<ReleaseFacts> {
  const names = new IndexNames()
  const builds: Build[] = []
  await parse((name, source, listed) => {
    names.add(name, source, listed!)
    const entries = taken.filter((each) => each.name === name)
    const { file, version, architecture, dependencies: depends, relations } = (entries[0] && listed!.describe()) ?? {}
    if (entries.some((entry) => (file ?? `x/${relations!.buildString}`) === entry.file)) {
      const stated = { ...relations, depends, format: traits.format, architecture: packageArchitecture(architecture!) }
      const own = related(`${name} ${version}`, stated)
      builds.push({ ...own, manifest: { ...own.manifest, source: source ?? null } })
    }
    return false
  })
  const index = await names.excerpt(traits, taken, async (visit) => {
    await parse((name, _, listed) => Boolean(visit(name, listed!)))
  })
  return release(builds, {}, { indexes: [{ ...index, source: 'source' }] })
}

/** The packages that are not found to be installable, each as its name and version. */
export function notInstallable(facts: ReleaseFacts): string[] {
  const stack = stackOf(facts)
  return stack.builds.flatMap((each) => {
    const { answer } = installabilityOf(stack, each)
    return answer === 'yes' ? [] : `${each.name} ${each.version}${answer === 'no' ? '' : ` ${answer}`}`
  })
}

/** Each package needs all that come before it, which is the most that a solve can be made to walk. */
export function deepRelease(length: number): Build[] {
  return Array.from({ length }, (_, at) => {
    const earlier = [1, 2, 7, 30, 100].flatMap((step) => (at >= step ? `rocm-${at - step}x (>= 1)` : []))
    return related(`rocm-${at}x`, { depends: [...earlier, 'libc6', 'rocm-0x | rocm-1x'], breaks: ['rocm-5x (<< 1)'] })
  })
}
