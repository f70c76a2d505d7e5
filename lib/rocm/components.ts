import { entryOf, oncePer } from '../collections'

/**
 * The ROCm projects, and the other names that packages and libraries give them.
 * Today's projects are those of BUILD_TOPOLOGY.toml in ROCm/TheRock, without the third parties' that it builds too.
 * Names are in the form that `plainName` gives.
 */
const OTHER_NAMES: Record<string, string[]> = {
  amdsmi: ['amd-smi', 'amd-smi-lib', 'goamdsmi-shim'],
  aotriton: ['aotriton-v', 'aotriton.images'],
  aqlprofile: ['hsa-amd-aqlprofile'],
  comgr: ['amd-comgr', 'rocm-comgr', 'rocm-compilersupport'],
  'composable-kernel': ['composablekernel', 'ck-utility'],
  hip: [
    'amdhip',
    'rocm-hip',
    'rocm-hipamd',
    'hipamd',
    'rocm-clr',
    'hip-runtime',
    'hip-runtime-amd',
    'hip-utils',
    'hiprtc',
    'hiprtc-builtins',
  ],
  hipcc: ['rocm-hipcc'],
  hipdnn: ['hipdnn-backend', 'hipdnn-frontend'],
  hipfft: ['hipfftw'],
  hipify: ['rocm-hipify', 'hipify-clang', 'hipify-perl'],
  hipmagma: ['magma-hip'],
  hsakmt: ['hsakmt-roct', 'roct-thunk-interface'],
  libhipcxx: ['hipcxx'],
  migraphx: ['migraphx-c', 'migraphx-tools'],
  miopen: ['miopen-hip', 'miopen-opencl', 'miopen-plugin'],
  'openmp-extras': ['openmp-extras-runtime'],
  rdc: ['rdc-bootstrap', 'rdc-client'],
  rocdbgapi: ['rocm-dbgapi', 'amd-dbgapi'],
  'rocm-debug-agent': ['rocr-debug-agent'],
  'rocm-gdb': ['rocgdb'],
  'rocm-llvm': ['llvm-amdgpu'],
  'rocm-opencl': ['amdocl', 'cltrace', 'rocclr', 'rocm-opencl-icd', 'rocm-opencl-runtime'],
  'rocm-smi': ['rocm-smi-lib', 'oam'],
  rocminfo: ['rocm-info'],
  'rocprofiler-sdk': ['rocprofiler-sdk-roctx', 'rocprofiler-sdk-rocpd'],
  'rocprofiler-systems': ['rocprof-sys', 'rocprof-sys-dl', 'rocprof-sys-rt', 'rocprof-sys-user'],
  'rocr-runtime': ['hsa-runtime', 'hsa-rocr', 'rocm-runtime'],
  roctracer: ['roctx'],
  rpp: ['rpp-hip', 'rpp-ocl'],
}

const SINGLE_NAMES = `fusilli-plugin hipblas hipblas-common hipblaslt hipcub hipfile hipfort hiprand hipsolver
  hipsparse hipsparselt hiptensor hipthreads miopengemm mivisionx origami rccl rocal rocalution rocblas rocdecode
  rocdxg rocfft rocjpeg rocm-cmake rocm-core rocm-device-libs rocmlir rocprim rocprof-trace-decoder rocprofiler
  rocprofiler-compute rocprofiler-register rocrand rocroller rocrtst rocshmem rocsolver rocsparse rocthrust rocwmma`.split(
  /\s+/,
)

/**
 * TheRock's packages are `amdrocm-` and a project or a group of them (build_tools/packaging/linux/package.json).
 * A group stands for its main project. Its libraries and side files still go by their own names.
 */
const THEROCK_GROUPS: Record<string, string> = {
  base: 'rocm-core',
  blas: 'rocblas',
  ccl: 'rocprim',
  ck: 'composable-kernel',
  core: 'rocm-core',
  debugger: 'rocdbgapi',
  decode: 'rocdecode',
  dnn: 'miopen',
  fft: 'rocfft',
  jpeg: 'rocjpeg',
  llvm: 'rocm-llvm',
  opencl: 'rocm-opencl',
  profiler: 'rocprofiler-sdk',
  rand: 'rocrand',
  runtime: 'hip',
  solver: 'rocsolver',
  sparse: 'rocsparse',
}

/** The component that each plain name stands for. */
export type ComponentNames = ReadonlyMap<string, string>

const BUILT_IN: ComponentNames = new Map([
  ...SINGLE_NAMES.map((name) => [name, name] as const),
  ...Object.entries(OTHER_NAMES).flatMap(([component, names]) =>
    [component, ...names].map((name) => [name, component] as const),
  ),
])

/** The built-in names with those that a policy adds, which outrank them. */
export const componentNames = oncePer((added: Record<string, string[]>): ComponentNames => {
  const entries = Object.entries(added).flatMap(([key, names]) => {
    const component = knownComponent(key) ?? key
    return [key, ...names].map((name) => [plainName(sonameStem(name)), component] as const)
  })
  return entries.length > 0 ? new Map([...BUILT_IN, ...entries]) : BUILT_IN
})

/** auditwheel's `copylib` puts eight digits of a library's hash before the first dot. A date there is a version. */
const WHEEL_HASH = /^([^.]+?)(?:-(?!20[0-3]\d[01]\d[0-3]\d)[0-9a-f]{8}){1,4}(?=(?:\.\w+)*\.so(?:\.|$))/

/** `librocrand.so.1` for a wheel's private `librocrand-1a2b3c4d.so.1`, whose hash changes with every build. */
export function unhashedSoname(soname: string): string {
  return soname.replace(WHEEL_HASH, '$1')
}

export function isHashedSoname(soname: string): boolean {
  return WHEEL_HASH.test(soname)
}

/** `librocblas` for `librocblas.so.4`, and `libLLVM` for `libLLVM-17.so`. */
export function sonameStem(soname: string): string {
  return unhashedSoname(soname)
    .replace(/\.so(\..*)?$/, '')
    .replace(/-\d+(\.\d+)*(git)?$/, '')
}

/** Drops what distros add to a project's name: `lib`, soname and ROCm versions, GPU families and sub-package suffixes. */
function plainName(name: string): string {
  const unversioned = name
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/^lib/, '')
    .replace(/-gfx.*$/, '')
    .replace(/(?<![\d.-])[\d.-]+(t64)?$/, '')
  if (BUILT_IN.has(unversioned)) return unversioned
  return unversioned.replace(/[\d.]*(-(dev|devel|libs?|doc|data|tests?|bench|32bit|rpath|asan))+$/, '')
}

/** The ROCm project that a package name or a soname belongs to, or null if it is none that we know. */
export function knownComponent(name: string, names: ComponentNames = BUILT_IN): string | null {
  const plain = plainName(sonameStem(name))
  const [, group] = /^amdrocm-(.+?)(?:-host)?$/.exec(plain) ?? []
  return names.get(plain) ?? (group ? (entryOf(THEROCK_GROUPS, group) ?? names.get(group)) : null) ?? null
}

const HEADER_ONLY = ['hipblas-common', 'hipcub', 'libhipcxx', 'rocprim', 'rocthrust', 'rocwmma']

/** Whether a component is a ROCm project that is known to build a library. */
export function hasLibrary(component: string): boolean {
  return BUILT_IN.has(component) && !HEADER_ONLY.includes(component)
}

export function isTheRockPackage(name: string): boolean {
  return /^amdrocm(?![a-z])/.test(name)
}

/** Whether a package is part of ROCm, going by its name and its source package's. */
export function isRocmPackage(name: string, source: string | null = null): boolean {
  return [name, source].some(
    (each) =>
      each !== null && (knownComponent(each) !== null || isTheRockPackage(each) || /^(lib)?rocm[-_]/.test(each)),
  )
}

/** A package's own name goes first, since one source can build two projects: Debian's rocrand built hiprand. */
export function packageComponent(name: string, source: string | null = null, names: ComponentNames = BUILT_IN): string {
  const ofSource = source && (knownComponent(source, names) ?? source)
  return knownComponent(name, names) ?? ofSource ?? (plainName(sonameStem(name)) || name)
}

/** `rocblas` for a file under `lib/rocblas/library`. The innermost folder that names a project decides. */
export function componentOfFolder(path: string, names: ComponentNames = BUILT_IN): string | null {
  const folders = path.split('/').slice(0, -1)
  return folders.map((folder) => knownComponent(folder, names)).findLast(Boolean) ?? null
}
