import { compareText } from '../collections'
import type { Declaration } from './declarations'
import type { Api, Binary, Contents, Library, Manifest, Program } from './schema'

export function emptyContents(): Contents {
  return { builds: [], unreadable: [], rebuilds: [], exportLists: [] }
}

export function mergedContents(parts: Partial<Contents>[]): Contents {
  return {
    builds: parts.flatMap(({ builds = [] }) => builds),
    unreadable: parts.flatMap(({ unreadable = [] }) => unreadable),
    rebuilds: parts.flatMap(({ rebuilds = [] }) => rebuilds),
    exportLists: parts.flatMap(({ exportLists = [] }) => exportLists),
  }
}

export function emptyManifest(): Manifest {
  return {
    source: null,
    summary: null,
    homepage: null,
    licenses: [],
    dependencies: [],
    declaredTargets: [],
    targetMacro: null,
    rocmVersion: null,
    releaseNumber: null,
    subpackages: [],
  }
}

export function librariesOf<B extends Binary>({ binaries }: { binaries: B[] }): (B & Library)[] {
  return binaries.filter((binary): binary is B & Library => binary.kind === 'library')
}

export function programsOf<B extends Binary>({ binaries }: { binaries: B[] }): (B & Program)[] {
  return binaries.filter((binary): binary is B & Program => binary.kind === 'program')
}

/** The soname, or else the file's name. */
export function binaryName(binary: Binary): string {
  return (binary.kind === 'library' ? binary.soname : null) ?? binary.path.slice(binary.path.lastIndexOf('/') + 1)
}

/** Sorted by name. */
export function declarationsOf({ types, declarations }: Api): Declaration[] {
  const all = [...types.items(), ...declarations.items()]
  return all.sort((a, b) => compareText(a.name, b.name)).map(({ declaration }) => declaration)
}
