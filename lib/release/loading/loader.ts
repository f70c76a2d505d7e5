// How glibc's dynamic linker finds a library: ld.so(8), and `_dl_map_object` in elf/dl-load.c.
import { distinct, groupBy, oncePer } from '../../collections'
import type { Binary, Build } from '../../facts'
import { parentOf, type FileSystem } from '../installing/file-system'
import { placementOf } from '../../ecosystems'

export interface Loadable {
  build: Build
  file: Binary
  /** The soname, or else the file name. */
  name: string
}

/** One NEEDED entry, as the loader meets it while it loads some library or program. */
export interface Step<C, L> {
  /** Who asked for whom, from the one that is being loaded to the one with this entry. */
  chain: C[]
  name: string
  found: L | undefined
}

/** Where a real machine's loader looks, in order. For a release, the folders follow from its packages. */
export interface SearchPath {
  /** As from LD_LIBRARY_PATH. */
  libraryPath: string[]
  systemFolders: string[]
}

const ORIGIN = /^\$(ORIGIN|\{ORIGIN\})(?=\/|$)/
const DEFAULT_FOLDER = /^(usr\/(local\/)?)?lib(32|64)?(\/\w+-linux-\w+)?$/

function hasRunpath({ file }: Loadable): boolean {
  return Boolean(file.runpath?.length) && !file.isRunpathInherited
}

export class Loader<C extends Loadable, L extends C> {
  private readonly byPath: Map<string, L[]>
  /** By the link that ldconfig makes for each soname in its folders. */
  private readonly bySoname: Map<string, L[]>
  /** The folders of ld.so.conf, and the default ones. */
  readonly systemFolders: string[]

  constructor(
    private readonly system: FileSystem<Build>,
    builds: Build[],
    libraries: L[],
    private readonly searchPath?: SearchPath,
  ) {
    this.byPath = groupBy(libraries, ({ file }) => file.path)
    this.bySoname = groupBy(libraries, ({ file, name }) => `${parentOf(file.path)}/${name}`)
    const configured = builds.flatMap((build) =>
      (build.installation?.libraryFolders ?? []).flatMap((folder) =>
        folder === '?' ? [] : system.locate(folder, build),
      ),
    )
    // A conda environment's own programs bring its lib folder with them.
    const defaults = [
      ...libraries.map(({ build, file }) => ({ build, path: file.path })),
      ...[...system.links.values()].flat(),
    ]
      .filter(({ build, path }) => path.startsWith('usr/') || placementOf(build).root !== 'anywhere')
      .map(({ path }) => parentOf(path))
      .filter((folder) => DEFAULT_FOLDER.test(folder))
    this.systemFolders =
      searchPath?.systemFolders ??
      distinct([...configured.flatMap((folder) => system.follow(folder)?.path ?? []), ...defaults])
  }

  /** A path that a binary names. A relative one depends on the working directory, and leads nowhere. */
  private placeOf(element: string, { build, file }: C): string | null {
    const spelled = element.replaceAll(
      /\$(LIB|\{LIB\})(?=\/|$)/g,
      /(?:^|\/)(lib(?:64)?(?:\/\w+-linux-\w+)?)\//.exec(file.path)?.[1] ?? 'lib',
    )
    if (ORIGIN.test(spelled)) return spelled.replace(ORIGIN, () => parentOf(file.path))
    return spelled.startsWith('/') ? this.system.locate(spelled, build) : null
  }

  readonly runpathOf = oncePer((consumer: C): string[] =>
    (consumer.file.runpath ?? []).flatMap((element) => this.placeOf(element, consumer) ?? []),
  )

  private at(path: string | null, { file, build }: C): L | undefined {
    const end = path === null ? undefined : this.system.follow(path)?.path
    const held = (this.byPath.get(end ?? '') ?? []).filter((each) => each.file.architecture === file.architecture)
    return held.find((each) => each.build === build) ?? held[0]
  }

  /** The run paths that count for the last of a chain. A RUNPATH serves only its own binary, and turns RPATHs off. */
  runpathsOf(chain: C[]): string[] {
    const asker = chain.at(-1)
    if (asker && hasRunpath(asker)) return this.runpathOf(asker)
    return chain.toReversed().flatMap((each) => (each.file.isRunpathInherited ? this.runpathOf(each) : []))
  }

  /** The paths that the last of a chain tries for a name. LD_LIBRARY_PATH comes after RPATHs, and before a RUNPATH. */
  candidatesFor(name: string, chain: C[]): string[] {
    const asker = chain.at(-1)
    if (!asker) return []
    if (name.includes('/')) return [this.placeOf(name, asker) ?? []].flat()
    const stated = this.runpathsOf(chain)
    const given = this.searchPath?.libraryPath ?? []
    const first = hasRunpath(asker) ? [...given, ...stated] : [...stated, ...given]
    return [...first, ...this.systemFoldersFor(chain)].map((folder) => `${folder}/${name}`)
  }

  /** Nothing brings a conda environment's lib folder to a program that states its own run path. */
  private systemFoldersFor([root]: C[]): string[] {
    const isOnItsOwn =
      root?.file.kind === 'program' && placementOf(root.build).root === 'environment' && this.runpathOf(root).length > 0
    return isOnItsOwn ? [] : this.systemFolders
  }

  /** The library that the last of a chain gets for a name, if nothing of that name is loaded yet. */
  search(name: string, chain: C[]): L | undefined {
    const asker = chain.at(-1)
    if (!asker) return undefined
    // Without run paths, all binaries of one package and architecture find the same. A package can hold hundreds.
    if (name.includes('/') || chain.some((each) => this.runpathOf(each).length > 0))
      return this.seek(name, chain, asker)
    const known = this.foundFor(asker.build)
    const key = `${asker.file.architecture}/${name}`
    if (!known.has(key)) known.set(key, this.seek(name, chain, asker))
    return known.get(key)
  }

  private readonly foundFor = oncePer<Build, Map<string, L | undefined>>(() => new Map())

  private seek(name: string, chain: C[], asker: C): L | undefined {
    for (const path of this.candidatesFor(name, chain)) {
      const found = this.at(path, asker)
      if (found) return found
    }
    return (name.includes('/') ? [] : this.systemFoldersFor(chain))
      .flatMap((folder) => this.bySoname.get(`${folder}/${name}`) ?? [])
      .find((library) => library.file.architecture === asker.file.architecture)
  }

  /** Loads a binary breadth first. A name that is loaded already is not searched for again. */
  load(root: C): Step<C, L>[] {
    const loaded = new Map<string, L | undefined>()
    const steps: Step<C, L>[] = []
    const seen = new Set<C>([root])
    const chains = [[root]]
    for (const chain of chains) {
      for (const name of chain.at(-1)?.file.needed ?? []) {
        const found =
          loaded.get(name) ??
          (name === root.name ? this.byPath.get(root.file.path)?.[0] : undefined) ??
          this.search(name, chain)
        steps.push({ chain, name, found })
        if (!found || seen.has(found)) continue
        loaded.set(name, found).set(found.name, found)
        seen.add(found)
        chains.push([...chain, found])
      }
    }
    return steps
  }
}
