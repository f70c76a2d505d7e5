import { emptyManifest } from './contents'
import { factSet } from './fact-set'
import { declaredRelations } from './relations'
import type { Build, Export, Library, Program } from './schema'
import { THIS_SCANNER } from './versions'

/** What a report states of a fact: the fields `Needed` at least. The rest are empty or unknown. */
type Stated<Fact, Needed extends keyof Fact> = Pick<Fact, Needed> & Partial<Fact>

/** The facts that only the binary itself can give. */
export const NOTHING_MEASURED = {
  runpath: null,
  isRunpathInherited: false,
  skipsDefaultFolders: false,
  opens: [],
  execStack: null,
  bytes: null,
  targets: [],
  bundles: [],
  kpack: null,
}

export function reportedBuild(stated: Stated<Build, 'id' | 'name' | 'version' | 'architecture' | 'format'>): Build {
  return {
    ...THIS_SCANNER,
    evidence: 'reported',
    manifest: emptyManifest(),
    binaries: [],
    sideCode: [],
    links: [],
    defects: [],
    unchecked: [],
    documents: factSet([]),
    headers: factSet([]),
    api: null,
    debug: [],
    sizes: null,
    installation: null,
    relations: declaredRelations(),
    ...stated,
  }
}

export function reportedLibrary(
  stated: Stated<Library, 'path' | 'architecture' | 'soname' | 'exports' | 'knows'>,
): Library {
  return {
    kind: 'library',
    buildId: null,
    needed: [],
    symbolVersions: [],
    imports: factSet([]),
    ...NOTHING_MEASURED,
    ...stated,
  }
}

export function reportedProgram(stated: Pick<Program, 'path' | 'architecture' | 'needed' | 'imports'>): Program {
  return { kind: 'program', ...NOTHING_MEASURED, knows: { gpuCode: false }, ...stated }
}

export function reportedExport(name: string, stated: Partial<Export>): Export {
  return {
    name,
    version: null,
    isDefault: true,
    binding: null,
    type: null,
    size: null,
    optional: false,
    demangled: false,
    ...stated,
  }
}
