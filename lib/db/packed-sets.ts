import { attributed } from '../release/attribution'
import { oncePer } from '../collections'
import { binaryName, type Build, type SetRole, type StoredBuild, type TargetCode } from '../facts'
import { contentHash, type FactSet, type Named } from '../facts/fact-set'
import { fromStored } from '../facts/stored'
import { fromBlob, toBlob, type Blob } from './blobs'

/** A set with its place in a build, as search shows it. */
export interface SetUse {
  set: FactSet<Named>
  role: SetRole
  owner: string
  target: string | null
}

export interface SetBlobs {
  namesHash: string
  names: Blob
  columns: Blob
}

export const API_ROLES = ['types', 'declarations', 'mentions'] as const

export function setsOf(build: Build): SetUse[] {
  const use = (set: FactSet<Named>, role: SetRole, owner: string): SetUse => ({ set, role, owner, target: null })
  const code = (targets: TargetCode[], owner: string): SetUse[] =>
    targets.map(({ kernels, target }) => ({ ...use(kernels, 'kernels', owner), target }))
  return [
    ...build.binaries.flatMap((binary) => [
      ...(binary.kind === 'library' ? [use(binary.exports, 'exports', binaryName(binary))] : []),
      use(binary.imports, 'imports', binaryName(binary)),
      ...code(binary.targets, binaryName(binary)),
    ]),
    ...attributed(build).sideCode.flatMap(({ targets, component }) => code(targets, component)),
    use(build.documents, 'documents', build.name),
    ...(build.installation ? [use(build.installation.files, 'files', build.name)] : []),
    use(build.headers, 'headers', build.name),
    ...API_ROLES.flatMap((role) => (build.api ? use(build.api[role], role, build.name) : [])),
    ...build.debug.map(({ declarations }) => use(declarations, 'declarations', build.name)),
  ]
}

export function namesIn(blob: Blob): string[] {
  return JSON.parse(fromBlob(blob)) as string[]
}

const keptNames = oncePer(namesIn)
const blobsOfBuild = new WeakMap<Build, ReadonlyMap<string, SetBlobs>>()

/** A build whose sets are read from `blobsByHash`, which may be filled until one is first read. */
export function withBlobs(stored: StoredBuild, blobsByHash: ReadonlyMap<string, SetBlobs>): Build {
  const build = fromStored(stored, ({ hash }, role) => {
    const blobs = (): SetBlobs => {
      const found = blobsByHash.get(hash)
      if (!found) throw new Error(`The ${role} of ${stored.name} were not loaded`)
      return found
    }
    const columns = (): string => fromBlob(blobs().columns)
    return {
      names: () => keptNames(blobs().names),
      columns,
      packed: () => ({ names: fromBlob(blobs().names), columns: columns() }),
    }
  })
  blobsOfBuild.set(build, blobsByHash)
  return build
}

/** Compresses the sets of a build that are not compressed yet, each list of names only once. */
export function setPacker(build: Build): (set: FactSet<Named>) => Promise<SetBlobs> {
  const nameBlobs = new Map<string, Blob>()
  return async (set) => {
    const known = blobsOfBuild.get(build)?.get(set.hash)
    if (known) return known
    const packed = set.packed()
    const namesHash = contentHash(packed.names)
    const [names, columns] = await Promise.all([
      nameBlobs.get(namesHash) ?? toBlob(packed.names),
      toBlob(packed.columns),
    ])
    nameBlobs.set(namesHash, names)
    return { namesHash, names, columns }
  }
}
