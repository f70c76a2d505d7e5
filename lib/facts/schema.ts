// The one definition of the facts, with the files that it exports. Loading zod takes as long as a small diff, so the scanner and the checks take
// only types from this file.
import { z } from 'zod'
import type { Attachments } from './attachments'
import { headerFactsSchema } from './declarations'
import { CpuUse, Demands } from './demands'
import { factSet, type FactSet } from './fact-set'
import { count, Evidence, maybeNumber, maybeText, text, texts } from './fields'
import { Scripts } from './scripts'
import { Metadata } from './metadata'
import type { SetItem, SetRole } from './set-items'
import { DeclaredRelations } from './relations'
import { Sizes } from './sizes'
import { FACT_KIND_NAMES } from './versions'

export * from './attachments'
export { Evidence } from './fields'
export type { Command, Hook, Opening, Scripts } from './scripts'
export * from './metadata'
export * from './set-items'
export type { SizedPart, Sizes, TargetSize } from './sizes'

/** A set as it stands in a stored build. Its items are kept apart, once for all builds that have them. */
const SetReference = z.object({ hash: text, count })
export type SetReference = z.infer<typeof SetReference>

/** For a set that older builds do not have. */
const addedSet = SetReference.default(SetReference.parse(factSet([])))

/** Facts with each set at hand. */
type Loaded<T> = T extends object
  ? { [Field in keyof T]: T[Field] extends SetReference ? FactSet<SetItem<Field & SetRole>> : Loaded<T[Field]> }
  : T

/** All the GPU code for one target ID in one binary, or in one group of side files. */
const TargetCode = z.object({
  /** Such as `gfx90a:sramecc+:xnack-` (features in alphabetical order), `gfx11-generic` or `amdgcnspirv`. */
  target: text,
  codeObjects: count,
  codeObjectVersions: z.array(count),
  compressedBundleVersions: z.array(count),
  /** Unpacked, where the code is compressed. */
  bytes: maybeNumber,
  kernels: SetReference,
})
export type TargetCode = Loaded<z.infer<typeof TargetCode>>

/**
 * `fallback`: it takes a near relative's code where a GPU has none of its own, as some distros patch in.
 * `single-isa`: HIP passes over a GPU for which ROCr reports two ISAs.
 * `override-per-node`: it reads `HSA_OVERRIDE_GFX_VERSION_n`.
 * `refuses-old-doorbells`: one Polaris card makes `hsa_init` fail for all GPUs.
 */
const RuntimeMark = z.enum(['fallback', 'single-isa', 'override-per-node', 'refuses-old-doorbells'])
export type RuntimeMark = z.infer<typeof RuntimeMark>

/** What the bytes of HIP, comgr, ROCr, libhsakmt or rocBLAS show. `targets` are those that its strings name. */
const RuntimeFacts = z.object({ targets: texts, marks: z.array(RuntimeMark) })
export type RuntimeFacts = z.infer<typeof RuntimeFacts>

const anyBinary = {
  /** Within the package, without a leading `./` or `/`. */
  path: text,
  /** The ELF machine: `x86_64`, `i386`, `aarch64`, `ppc64le`, `riscv64` and so on. */
  architecture: text,
  /** A report that only knows these for the whole package repeats them on each library. */
  needed: texts,
  imports: SetReference,
  /** Elements of RUNPATH, or of RPATH without it; empty elements are kept. */
  runpath: texts.nullable(),
  /** `runpath` is an RPATH, which also serves whatever the binary loads. */
  isRunpathInherited: z.boolean().default(false),
  /** It was linked with `-z nodefaultlib`. */
  skipsDefaultFolders: z.boolean().default(false),
  /** Names of libraries in its strings, if it calls `dlopen`. */
  opens: texts.default([]),
  execStack: z.boolean().nullable(),
  /** Absent from reports, and from builds of older scanners. */
  demands: Demands.optional(),
  cpuUse: CpuUse.optional(),
  /** It names libraries to open, and asks what the CPU can do. */
  asksCpu: z.literal(true).optional(),
  bytes: maybeNumber,
  /** The code in `.hip_fatbin`. */
  targets: z.array(TargetCode),
  /** The bundles of `.hip_fatbin`, grouped by the targets that they hold. */
  bundles: z.array(z.object({ targets: texts, count })),
  /** Set where the GPU code was moved into `.kpack` files. */
  kpack: z.object({ kernelName: text, searchPaths: texts }).nullable(),
}

/** `knows` is what the evidence can show. Two binaries are compared only on what both know. */
const Binary = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('library'),
    ...anyBinary,
    soname: maybeText,
    /** The libraries that it is a filter for, whose symbols take the place of its own. */
    filtees: texts.optional(),
    /** In hex. It ties the library to a detached debug file. */
    buildId: maybeText.default(null),
    exports: SetReference,
    /** Its symbol versions in the order of definition. A reference without a version binds to the first. */
    symbolVersions: texts.default([]),
    /** Absent from other libraries, from reports, and from builds of older scanners. */
    runtime: RuntimeFacts.optional(),
    knows: z.object({
      exports: z.boolean(),
      weakSymbols: z.boolean(),
      symbolVersions: z.boolean(),
      gpuCode: z.boolean(),
    }),
  }),
  z.object({ kind: z.literal('program'), ...anyBinary, knows: z.object({ gpuCode: z.boolean() }) }),
])
export type Binary = Loaded<z.infer<typeof Binary>>
export type Library = Extract<Binary, { kind: 'library' }>
export type Program = Extract<Binary, { kind: 'program' }>

const SideFile = z.object({
  path: text,
  /** `tensile-data` is a per-target Tensile `.dat` file; its one target comes from its name. */
  kind: z.enum(['code', 'tensile-data', 'kpack']),
  targets: texts,
})
export type SideFile = z.infer<typeof SideFile>

/** GPU code in files of its own, which have one owner. That may be a library in another package of the release. */
const SideCode = z.object({
  /** For kpack code: the `kpack.kernelName` of its binary. Other side code belongs to its component's main library. */
  kernelName: maybeText,
  files: z.array(SideFile),
  targets: z.array(TargetCode),
})
export type SideCode = Loaded<z.infer<typeof SideCode>>

export const Manifest = z.object({
  source: maybeText,
  /** Where the package states it apart from its own. */
  sourceVersion: text.optional(),
  summary: maybeText,
  homepage: maybeText,
  licenses: texts,
  /** With their versions, as the ecosystem spells them. The other relations are in `Build.relations`. */
  dependencies: texts,
  declaredTargets: texts,
  /** A build macro that stands for the targets, such as `%AMDGPUTARGETS%`. The policy gives its value. */
  targetMacro: maybeText,
  /** The ROCm release that it was built from, where the manifest tells. */
  rocmVersion: maybeText,
  /** Solus's release number, which orders builds where versions do not. */
  releaseNumber: maybeNumber,
  /** The binary packages that a source package's report covers. */
  subpackages: texts,
})
export type Manifest = z.infer<typeof Manifest>

/** Something wrong inside a package that could otherwise be read. */
const Defect = z.object({
  kind: z.enum(['damaged-gpu-code', 'cut-short', 'stale-report']),
  /** The binary or side file that is damaged, or the report file that is stale. */
  path: text,
  cause: text,
})
export type Defect = z.infer<typeof Defect>

/** What a compiler makes of a package's headers, which also depends on the headers that its release holds. */
const Api = z.object({
  /** Of all the headers that were read, and of the reader's version. */
  key: text.max(200),
  /** The package's own structs, unions, enums and typedefs, which search finds. */
  types: SetReference,
  /** All else: functions, variables, macros, and the types of other packages that these need. */
  declarations: SetReference,
  /** Names that stand in the headers' code and were not seen declared, as under a condition that did not hold. */
  mentions: SetReference,
  failures: headerFactsSchema.shape.failures,
  /** The paths of other packages' headers that the compiler opened. */
  included: texts,
})
export type Api = Loaded<z.infer<typeof Api>>

/** What abidw makes of the DWARF in a library or in a detached debug file. */
const DebugTypes = z.object({
  path: text,
  buildId: maybeText,
  /** The exports, and the types that they reach. */
  declarations: SetReference,
  /** Why there are none, in whole sentences. */
  failure: maybeText,
  /** The scanner had no abidw, so one that has will find more. */
  awaitsAbidw: z.boolean(),
})
export type DebugTypes = Loaded<z.infer<typeof DebugTypes>> & {
  /** Fresh from a scanner without a working abidw. It goes into the database, and into no transfer file. */
  copy?: DwarfCopy
}

/** The packed debug sections of a file, and those of its dwz file. */
export interface DwarfCopy {
  sections: Uint8Array<ArrayBuffer>
  dwzId: string | null
  dwz: Uint8Array<ArrayBuffer> | null
}

/** A path that a text file of the package names. */
const Reference = z.object({
  file: text,
  /** `undecided` is a path of a CMake or .pc file that only running it would settle. It is `?` where it is not known. */
  role: z.enum(['interpreter', 'cmake', 'undecided', 'pkg-config', 'opencl-driver']),
  /** Absolute as it was written, or else from the package's root. A driver's bare name stays as it is. */
  path: text,
})
export type Reference = z.infer<typeof Reference>

/** How binaries find the kernels that lie outside them. A bundle is known by its number. */
const KernelData = z.object({
  /** The libraries that load Tensile's data, with their strings that name its files, folders and variable. */
  loaders: z.array(z.object({ path: text, names: texts })),
  /** The shards that each of Tensile's lazy indexes names, without their endings. Null where the scanner read none. */
  indexes: z
    .array(z.object({ path: text, shards: texts }))
    .nullable()
    .default(null),
  /** The bundles that each binary asks its kpacks for. */
  registered: z.array(z.object({ path: text, bundles: z.array(count) })),
  /** The bundles that each kpack holds. */
  packed: z.array(z.object({ path: text, kernelName: text, target: text, bundles: z.array(count) })),
  /** The variables that its scripts name, and that can send a loader elsewhere. */
  variables: texts,
  /** In an image: the files of kernels that the package's records list, and that are gone. */
  deleted: texts.optional(),
})
export type KernelData = z.infer<typeof KernelData>

/** What installing a package does to a system. */
const Installation = z.object({
  files: SetReference,
  /** `target` is as the link spells it. A hard link counts as a link to its twin. */
  symlinks: z.array(z.object({ path: text, target: text })),
  references: z.array(Reference),
  /** Null where the scanner did not read it. */
  kernelData: KernelData.nullable().default(null),
  /** The LLVM that wrote its bitcode, such as `LLVM19.0.0git`, with one file of each folder. */
  bitcode: z.array(z.object({ path: text, writer: text })).optional(),
  /** What it adds to ld.so.conf, by a file or a script. `?` stands for a folder that only running the script would tell. */
  libraryFolders: texts,
  /** The paths that its scripts may make or change, besides `scripts.links`. */
  scriptedPaths: texts,
  /** Null where the scanner did not read them. */
  scripts: Scripts.nullable().default(null),
  /** The dependency that a package gets for linking to a library. Null stands for all symbols that no other entry lists. */
  minimums: z
    .array(z.object({ soname: text, file: z.enum(['symbols', 'shlibs']), dependency: text, symbols: texts.nullable() }))
    .default([]),
  recommends: texts,
  /** Null where the scanner did not read it. */
  metadata: Metadata.nullable().default(null),
})
export type Installation = Loaded<z.infer<typeof Installation>>

/** A library that an image's packages may load, and that is not judged itself. */
const BaseLibrary = z.object({
  /** Its own, and those of the links to it. */
  paths: texts,
  architecture: text,
  needed: texts,
  /** The folders of its run path. */
  folders: texts,
  symbolVersions: texts,
})
export type BaseLibrary = z.infer<typeof BaseLibrary>

/** What surrounds the packages of a container image. Its folders have no link in them. */
const System = z.object({
  /** The variables of its `Env` that the loader or ROCm reads. The others may hold secrets. */
  environment: z.record(text, text),
  libraryPath: texts,
  systemFolders: texts,
  /** Libraries in those folders that only ld.so.cache could lead to, and that it lacks. */
  uncached: texts,
  libraries: z.array(BaseLibrary),
  /** Some layer has a C library. An image without one is meant to be copied from, and need not hold the rest. */
  isWhole: z.boolean(),
})
export type System = z.infer<typeof System>

/** One package at one version. */
export const StoredBuild = z.object({
  /** SHA-256 of the package file, in hex. For a folder, a hash of its files' names and contents. */
  id: text.max(200),
  scanner: z.int32(),
  /** The version of each kind of fact that was read. A kind that is absent was not. */
  versions: z.partialRecord(z.enum(FACT_KIND_NAMES), count),
  name: text,
  /** Empty where the input states none, as a bare library does. */
  version: text,
  /** Named as a binary's architecture is, or `all`. */
  architecture: text,
  /** The name of the format that it was read from. */
  format: text,
  evidence: Evidence,
  manifest: Manifest,
  binaries: z.array(Binary),
  sideCode: z.array(SideCode),
  /** Other file names under which a library loads, such as a compatibility symlink. `library` is its `path`, or a path in another package. */
  links: z.array(z.object({ name: text, library: text })),
  defects: z.array(Defect),
  /** Remarks for the verdict's "not checked" list, each a whole sentence. */
  unchecked: texts,
  documents: SetReference,
  headers: addedSet,
  /** Null where the evidence has no list of files. */
  installation: Installation.nullable().default(null),
  relations: DeclaredRelations,
  /** Null until the build is part of a release or a diff that needs it. */
  api: Api.nullable().default(null),
  debug: z.array(DebugTypes).default([]),
  /** Only the build that stands for an image has it. */
  system: System.optional(),
  /** Null for a report, and from older scanners. */
  sizes: Sizes.nullable().default(null),
})
export type StoredBuild = z.infer<typeof StoredBuild>
export type Build = Omit<Loaded<StoredBuild>, 'debug'> & {
  debug: DebugTypes[]
  /** From the scanner or a transfer file: the text of each header, by its hash. The database keeps it apart. */
  headerTexts?: HeaderTexts
  /** Fresh from a scan export, so nothing has shown that these are the facts of the package with this ID. */
  isStated?: true
}
export type HeaderTexts = ReadonlyMap<string, string>

/** What a set of inputs holds, and equally what a snapshot holds. */
export interface Contents extends Attachments {
  builds: Build[]
}
