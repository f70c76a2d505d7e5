import { posix } from 'node:path'
import { knownComponent, libraryComponent, packageComponent } from '@/lib/abi/components'
import type { Build, Defect, Library, Linkable, SideCode, SideFile } from '@/lib/abi/facts'
import { sortedTargets } from '@/lib/abi/targets'
import { compareText, groupBy } from '@/lib/collections'
import type { Entry } from '../archives/entry'
import type { CodeObject } from '../binary/code-object'
import { readSideFile } from '../binary/gpu-code'
import { readHostFile } from '../binary/host-file'
import { readKpack } from '../binary/kpack'
import type { Reader } from '../binary/reader'
import { targetCodeOf } from '../binary/target-code'
import type { Workspace } from '../binary/workspace'
import { located } from '../located'
import { openBinary } from './binary-files'
import { libraryLinks } from './library-links'
import { tensileData } from './side-file-names'

export type PayloadFacts = Pick<Build, 'libraries' | 'programs' | 'sideCode' | 'links' | 'defects' | 'unchecked'>

interface FoundSideFile {
  file: SideFile
  kernelName: string | null
  objects: CodeObject[]
}

/** Gathers the facts of a package's files. They come in any order, and the manifest can come last. */
export class Payload {
  private readonly libraries: Omit<Library, 'component'>[] = []
  private readonly programs: Linkable[] = []
  private readonly sideFiles: FoundSideFile[] = []
  private readonly damage: Pick<Defect, 'path' | 'cause'>[] = []
  private readonly unread = new Set<string>()
  private readonly links = new Map<string, string>()

  constructor(private readonly workspace: Workspace) {}

  async add(entry: Entry): Promise<void> {
    const { path } = entry
    this.workspace.budget.spend('entries')
    this.workspace.budget.spend('nameBytes', path.length + (entry.kind === 'link' ? entry.target.length : 0))
    if (entry.kind === 'other') return
    const data = tensileData(path)
    if (data) {
      this.sideFiles.push({ file: data, kernelName: null, objects: [] })
    } else if (entry.kind === 'link') {
      this.links.set(path, entry.target)
    } else {
      const binary = await openBinary(entry, this.workspace)
      if (path.endsWith('.a')) this.unread.add('Static libraries are not read.')
      if (!binary) return
      const { kind, file } = binary
      const add = { host: this.addHostFile, code: this.addSideFile, kpack: this.addKpack }[kind]
      const cause = await (entry.onDisk ? add(path, file) : located(path, () => add(path, file)))
      if (cause) this.damage.push({ path, cause })
    }
  }

  /** The name of a folder or a tarball says nothing about what is in it, so there each library stands for itself. */
  facts(component: string, isNamedByFile: boolean): PayloadFacts {
    const libraries = byPath(this.libraries).map((library) => {
      const name = library.soname ?? posix.basename(library.path)
      return { ...library, component: libraryComponent(name, isNamedByFile ? packageComponent(name) : component) }
    })
    const ownerOf = (path: string): string => (isNamedByFile && nearest(libraries, path)?.component) || component
    const components = new Map(libraries.map((library) => [library.path, library.component]))
    const unlisted = libraries.filter(({ knows }) => !knows.exports)
    return {
      libraries,
      programs: byPath(this.programs),
      sideCode: sideCodeOf(this.sideFiles, ownerOf),
      links: libraryLinks(this.links, libraries),
      defects: byPath(this.damage).map((damage) => ({
        kind: 'damaged-gpu-code',
        ...damage,
        component: components.get(damage.path) ?? componentOfFolder(damage.path) ?? ownerOf(damage.path),
      })),
      unchecked: [
        ...unlisted.map(({ path }) => `The symbols of ${path} were not read: no section header leads to them.`),
        ...[...this.unread].sort(),
      ],
    }
  }

  // Each of these three returns the cause of any damage to the file's GPU code.
  private readonly addHostFile = async (path: string, file: Reader): Promise<string | null> => {
    const found = await readHostFile(path, file, this.workspace)
    if (found?.unread) this.unread.add(found.unread)
    if (found?.kind === 'program') this.programs.push(found.program)
    if (found?.kind !== 'library') return null
    this.libraries.push(found.library)
    return found.damage
  }

  private readonly addSideFile = async (path: string, file: Reader): Promise<string | null> => {
    const { objects, damage } = await readSideFile(file, this.workspace)
    if (objects.length > 0) this.sideFiles.push({ file: sideFile(path, 'code', objects), kernelName: null, objects })
    return damage
  }

  private readonly addKpack = async (path: string, file: Reader): Promise<string | null> => {
    const { libraries, damage } = await readKpack(file, this.workspace)
    for (const [kernelName, objects] of libraries) {
      this.sideFiles.push({ file: sideFile(path, 'kpack', objects), kernelName, objects })
    }
    return damage
  }
}

/** `rocblas` for a file under `lib/rocblas/library`. The innermost folder that names a project decides. */
export function componentOfFolder(path: string): string | null {
  return posix.dirname(path).split('/').map(knownComponent).findLast(Boolean) ?? null
}

/** The library that shares the most folders with a path. Of equals, one that loads GPU code is likeliest to own it. */
function nearest(libraries: Library[], path: string): Library | undefined {
  const steps = (library: Library): number =>
    posix.relative(posix.dirname(`/${library.path}`), `/${path}`).split('/').length
  const usesHip = ({ needed }: Library): number => Number(needed.some((name) => name.startsWith('libamdhip64')))
  return libraries.toSorted((a, b) => steps(a) - steps(b) || usesHip(b) - usesHip(a))[0]
}

function sideFile(path: string, kind: SideFile['kind'], objects: CodeObject[]): SideFile {
  return { path, kind, targets: sortedTargets(objects.map(({ target }) => target)) }
}

function sideCodeOf(found: FoundSideFile[], ownerOf: (path: string) => string): SideCode[] {
  const componentOf = ({ file, kernelName }: FoundSideFile): string =>
    (kernelName === null ? componentOfFolder(file.path) : knownComponent(posix.basename(kernelName))) ??
    ownerOf(file.path)
  return [...groupBy(found, (each) => `${componentOf(each)} ${each.kernelName ?? ''}`)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => ({
      component: componentOf(group[0]),
      kernelName: group[0].kernelName,
      files: byPath(group.map(({ file }) => file)),
      targets: targetCodeOf(group.flatMap(({ objects }) => objects)),
    }))
}

function byPath<T extends { path: string }>(items: T[]): T[] {
  return items.toSorted((a, b) => compareText(a.path, b.path))
}
