// Random packages from a small world, so that any few of them link to, clash with and replace each other.
import fc from 'fast-check'
import type { Api, Binary, Build, Scripts, SideCode } from '@/lib/facts'
import type { Declaration } from '@/lib/facts/declarations'
import { contentHash, factSet } from '@/lib/facts/fact-set'
import { declaredRelations, emptyManifest } from '@/lib/facts'
import { build, code, library, program, reportedLibrary, tensile } from './facts'
import { metadata, scripts } from './random-metadata'
import { oneOf, rarely, someOf, sometimes } from './random-values'

const STEMS = ['libamdhip64', 'libamd_comgr', 'libhsa-runtime64', 'librocblas', 'librocfft', 'libsolver']
const NAMES = [
  ...['libamdhip64-6', 'libamd-comgr3', 'libhsa-runtime64-1', 'librocblas4', 'librocblas5', 'librocfft0'],
  ...['librocfft-dev', 'librocblas-dev', 'rocblas-gfx900', 'rocm-device-libs', 'rocm-core', 'solver', 'solver-tests'],
]
const FOLDERS = ['usr/lib', 'usr/lib', 'usr/lib', 'usr/lib/private', 'opt/rocm-6.4.0/lib', 'opt/rocm-6.4.1/lib']
const SYMBOLS = ['hipMalloc', 'hipFree', 'rocblas_sgemm', 'rocblas_dgemm', 'rocfft_run', 'rocfft_plan', 'solve']
const TARGETS = ['gfx900', 'gfx1030', 'gfx1100', 'gfx11-generic']
const HEADERS = ['usr/include/rocfft/rocfft.h', 'usr/include/rocblas/rocblas.h', 'usr/include/hip/hip.h']
const FILES = [
  'usr/share/rocm/shared',
  'usr/share/miopen/db/gfx900_64.kdb',
  'usr/lib/rocblas/library/TensileLibrary_lazy_gfx900.dat',
  'usr/lib/rocblas/library/Kernels.so-000-gfx900.hsaco',
  'usr/lib/amdgcn/bitcode/oclc_isa_version_900.bc',
  'usr/lib/amdgcn/bitcode/oclc_isa_version_1030.bc',
]

const SONAMES = STEMS.flatMap((stem) => [`${stem}.so.1`, `${stem}.so.2`])
const soname = fc.tuple(oneOf(STEMS), rarely(fc.constant(2), 1)).map(([stem, version]) => `${stem}.so.${version}`)
const kernel = fc.record({ name: oneOf(['scale', 'shift']), spills: rarely(fc.constant(2), 0) })

const demands = fc.record({
  flaws: fc.constant<never[]>([]),
  pageBytes: rarely(rarely(fc.constant(64), 4096), 4096),
  keepsAlignment: fc.constant(true),
  versions: rarely(
    soname.map((from) => [{ from, name: 'V1', weak: false }]),
    [],
  ),
  interpreter: fc.constant(null),
  forbidsDlopen: rarely(sometimes, false),
  staticTls: rarely(fc.constant<{ bytes: number; alignment: number } | null>({ bytes: 1024, alignment: 8 }), null),
  hasTextRelocations: fc.constant(false),
  statedCpuLevel: rarely(fc.constant(3), 1),
})

const linking = fc.record({
  needed: fc.uniqueArray(soname, { maxLength: 3 }),
  imports: someOf([...SYMBOLS, 'memcpy@GLIBC_2.38'], 2),
  opens: rarely(someOf([...SONAMES, 'librocfft.so'], 2), []),
  runpath: rarely(someOf(['$ORIGIN', '$ORIGIN/private', '/usr/lib/private', '/build/lib'], 2), []),
  isRunpathInherited: fc.boolean(),
  execStack: sometimes,
  demands,
  kpack: rarely(
    fc.constant<Binary['kpack']>({ kernelName: 'lib/rocfft', searchPaths: ['.kpack/fft_@GFXARCH@.kpack'] }),
    null,
  ),
  targets: fc
    .tuple(someOf(TARGETS, 2), kernel, rarely(fc.constant(6), 5))
    .map(([targets, own, version]) => targets.map((target) => code(target, [own], { codeObjectVersions: [version] }))),
})

function binaryOf(name: string): fc.Arbitrary<Binary> {
  const own = STEMS.find((stem) => name.replaceAll('-', '_').startsWith(stem.replaceAll('-', '_')))
  const named = own ? rarely(soname, `${own}.so.1`) : soname
  const asLibrary = fc
    .tuple(named, oneOf(FOLDERS), someOf(SYMBOLS, 4), linking)
    .map(([given, folder, exports, more]) => library(given, { ...more, exports, path: `${folder}/${given}` }))
  const asProgram = fc.tuple(oneOf(['usr/bin/solve', 'usr/bin/bench']), linking).map((given) => program(...given))
  return own ? asLibrary : fc.oneof(asLibrary, asProgram)
}

const sideCode = fc.oneof(
  fc.subarray(TARGETS, { minLength: 1, maxLength: 2 }).map((targets) => tensile(targets)),
  fc.tuple(oneOf(FOLDERS), oneOf(TARGETS)).map(([folder, target]): SideCode => ({
    kernelName: 'lib/rocfft',
    files: [{ path: `${folder}/.kpack/fft_${target}.kpack`, kind: 'kpack', targets: [target] }],
    targets: [code(target)],
  })),
)

/** Headers that declare every symbol as taking one struct. */
function apiOf(header: string, size: number, isBroken: boolean): Api {
  const common = { header: header.replace('usr/include/', ''), own: true }
  const field = { name: 'bytes', type: { builtin: 'int', size }, bitOffset: 0, bits: size * 8 }
  const declared = (...all: Declaration[]) => factSet(all.map((each) => ({ name: each.name, declaration: each })))
  const signature = { returns: { builtin: 'int', size: 4 }, parameters: [{ type: { tag: 'plan' } }] }
  return {
    key: contentHash(JSON.stringify([header, size, isBroken])),
    types: declared({ ...common, kind: 'record', name: 'plan', size, alignment: 4, fields: [field] }),
    declarations: declared(
      ...SYMBOLS.map((name): Declaration => ({ ...common, kind: 'function', name, ...signature })),
    ),
    mentions: factSet([]),
    failures: isBroken ? [{ header: common.header, error: `${common.header}:1: expected a type` }] : [],
    included: [],
  }
}

const headerFacts = fc
  .tuple(oneOf(HEADERS), oneOf(['', 'hip/hip.h', 'rocblas/rocblas.h']), oneOf([4, 8]), sometimes)
  .map(([name, includes, size, isBroken]): Partial<Build> => ({
    headers: factSet([{ name, hash: String(size), includes, alwaysIncludes: includes, target: null }]),
    api: apiOf(name, size, isBroken),
  }))

const link = fc.oneof(
  fc.tuple(oneOf(STEMS), soname).map(([stem, target]) => ({ path: `usr/lib/${stem}.so`, target })),
  fc.tuple(soname, soname).map(([name, target]) => ({ path: `usr/lib/${name}`, target: `private/${target}` })),
  oneOf(FOLDERS).map((folder) => ({ path: 'usr/lib/private', target: `/${folder}` })),
)

const reference = oneOf([
  { file: 'usr/lib/cmake/a/a-config.cmake', role: 'cmake', path: '/usr/lib/librocfft.so.1' },
  { file: 'etc/OpenCL/vendors/amd.icd', role: 'opencl-driver', path: 'libamdhip64.so.1' },
] as const)

const installing = fc.record({
  files: someOf(FILES, 2),
  symlinks: fc.uniqueArray(link, { maxLength: 2, selector: ({ path }) => path }),
  references: rarely(fc.array(reference, { maxLength: 1 }), []),
  libraryFolders: rarely(someOf(['/usr/lib/private', '/opt/rocm/lib', '?'], 1), []),
  scriptedPaths: rarely(someOf(['/usr/lib/librocfft.so.1', '/usr/lib/rocblas'], 1), []),
  bitcode: rarely(
    oneOf(['usr/lib', 'usr/lib/llvm-14']).map((folder) => [{ path: `${folder}/amdgcn/ocml.bc`, writer: 'LLVM22.1.8' }]),
    [],
  ),
  provides: rarely(someOf(NAMES, 1), []),
  scripts: rarely<Scripts | null>(scripts, null),
  metadata: fc.option(metadata(SONAMES), { freq: 2 }),
  minimums: fc.constant<never[]>([]),
  recommends: rarely(someOf(NAMES, 1), []),
})

function packageNamed(name: string): fc.Arbitrary<Build> {
  const isDevelopment = name.endsWith('-dev')
  const binaries = fc.uniqueArray(binaryOf(name), {
    minLength: Number(!isDevelopment && name.startsWith('lib')),
    maxLength: isDevelopment ? 0 : 2,
    selector: ({ path }) => path,
  })
  const parts = fc.record({
    binaries,
    installing,
    version: rarely(oneOf(['6.2.0-1', '6.4.0-2']), '6.4.0-1'),
    dependencies: someOf([...NAMES, 'libc6 (>= 2.34)'], 4),
    source: rarely<string | null>(oneOf(['rocblas', 'solver']), null),
    sideCode: rarely(fc.array(sideCode, { minLength: 1, maxLength: 1 }), []),
    headers: isDevelopment ? headerFacts : rarely(headerFacts, {}),
    isReport: rarely(sometimes, false),
  })
  return parts.map(({ binaries, installing, version, dependencies, source, sideCode, headers, isReport }) => {
    const common = { version, manifest: { ...emptyManifest(), dependencies, source } }
    if (isReport) return build(name, [reportedLibrary('librocfft.so.1', ['rocfft_run'])], common)
    const cmake = installing.metadata?.cmake ?? []
    const paths = new Set([...installing.files, ...[...binaries, ...cmake].map(({ path }) => path)])
    const files = factSet([...paths].map((path) => ({ name: path, size: 1, isExecutable: true })))
    const loaders = binaries.map(({ path }) => ({ path, names: ['/rocblas/library'] }))
    const kernelData = { loaders, indexes: [], registered: [], packed: [], variables: [] }
    const { provides, ...installed } = installing
    const installation = { ...installed, files, kernelData }
    const relations = declaredRelations({ provides, conflicts: provides, replaces: provides })
    return build(name, binaries, { ...common, ...headers, sideCode, installation, relations })
  })
}

/** At most one of each name. */
export function randomPackages(minLength: number, maxLength: number): fc.Arbitrary<Build[]> {
  return fc.subarray(NAMES, { minLength, maxLength }).chain((names) => fc.tuple(...names.map(packageNamed)))
}

/** One library with no fault of its own. Any few random packages nearly always have a blocker. */
export function soundPackage(version: string): fc.Arbitrary<Build[]> {
  const targets = ['gfx900', 'gfx1030']
  return someOf(['rocfft_run', 'rocfft_plan'], 2).map((exports) => [
    build('librocfft0', [library('librocfft.so.1', { exports, targets })], { version }),
  ])
}

export const randomPolicy = fc.record({
  targets: someOf(['gfx900', 'gfx1030'], 1),
  provided: rarely(someOf(STEMS, 1), []),
})

/** `PROPERTY_RUNS` lengthens a run, and `PROPERTY_SEED` gives it other inputs. */
export function seeded(numRuns: number): fc.Parameters<unknown> {
  const { PROPERTY_RUNS = numRuns, PROPERTY_SEED = 1030 } = process.env
  return { numRuns: Number(PROPERTY_RUNS), seed: Number(PROPERTY_SEED), endOnFailure: true }
}
