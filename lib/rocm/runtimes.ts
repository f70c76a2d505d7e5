// What is known of ROCm's runtimes where their bytes do not show it.
import { sortedTargets } from './targets'

/** What takes part in finding a GPU's code. rocBLAS picks Tensile's files by itself. */
export const RUNTIME_STEMS = {
  hip: 'libamdhip64',
  comgr: 'libamd_comgr',
  rocr: 'libhsa-runtime64',
  rocblas: 'librocblas',
} as const

const gfx = (names: string): string[] => names.split(' ').map((name) => `gfx${name}`)

const RDNA2 = gfx('1030 1031 1032 1033 1034 1035 1036')

/** Under the fallback that distros patch in, each of `gpus` takes any of `codes`. Tensile's patch knows only the first. */
const FALLBACKS = [
  { gpus: gfx('900 902 906 909 90c'), codes: gfx('900 902 909 90c') },
  { gpus: gfx('1011 1012 1013'), codes: gfx('1010') },
  { gpus: RDNA2, codes: RDNA2 },
]

export const FALLBACK_GPUS = sortedTargets(FALLBACKS.flatMap(({ gpus }) => gpus))

/** The processors whose code a GPU takes under the fallback, best first. */
export function fallbacksOf(processor: string, isTensile: boolean): string[] {
  const codes = FALLBACKS.find(({ gpus }) => gpus.includes(processor))?.codes ?? []
  return codes.slice(0, isTensile ? 1 : undefined).filter((code) => code !== processor)
}

/**
 * Members of generic targets in LLVM's list that HIP's own (`hip_code_object.cpp`, later `hip_fatbin.cpp`) took late. The
 * bounds are those of the maps in Debian's builds of 6.4.3 and 7.2.4. Between and after them, it is not known.
 */
export const LATE_GENERIC_MEMBERS: { processors: string[]; absentThrough: string; presentFrom?: string }[] = [
  { processors: gfx('1152 1153'), absentThrough: '6.4', presentFrom: '7.2' },
  { processors: gfx('1154'), absentThrough: '7.2' },
]

/**
 * From Debian bug 1118618: this ROCr gives a GPU its generic ISA as a second one, and this HIP takes only one. ROCr 6.3
 * names the older generic targets without reporting them, so only `target` tells the two apart.
 */
export const SECOND_ISA = { target: 'gfx12-generic', rocrFrom: '6.4', hipThrough: '6.3' }

export interface KnownRuntime {
  /** The name of the distro's ecosystem. */
  ecosystem: string
  package: RegExp
  /** The name tells the distro, and so the row also fits an installed file, which has no format. */
  isNameTelling?: true
  /** The first version, and the first that it no longer holds for, in the ecosystem's order. */
  from?: string
  before?: string
  hasFallback?: boolean
  gpus?: string[]
  source: string
}

const UP_TO_GFX1035 = gfx(
  '700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035',
)
const UP_TO_GFX1103 = [...UP_TO_GFX1035, ...gfx('942 1036 1100 1101 1102 1103')]
const UP_TO_GFX1201 = [...UP_TO_GFX1103, ...gfx('1150 1151 1152 1153 1200 1201')]

const DEBIAN = { ecosystem: 'deb', isNameTelling: true } as const
const HIP = { ...DEBIAN, package: /^libamdhip64-\d+$/, source: "the changelog of Debian's rocm-hipamd" }
const ROCR = { ...DEBIAN, package: /^libhsa-runtime64-1$/, source: "the changelog of Debian's rocr-runtime" }
const ROCBLAS = { ...DEBIAN, package: /^librocblas\d+$/, source: "the changelog of Debian's rocblas" }
const SOLUS = { ecosystem: 'eopkg', hasFallback: true, source: 'the patches in getsolus/packages' }
const UNPATCHED = { package: /./, hasFallback: false }

function measured(runtime: KnownRuntime, version: string, gpus: string[]): KnownRuntime {
  return { ...runtime, from: `${version}~`, before: `${version}.0`, gpus, source: `Debian's build of ${version}` }
}

/** For each question, the first row that fits and answers it counts. */
export const KNOWN_RUNTIMES: KnownRuntime[] = [
  { ...HIP, from: '5.2.3-11~exp1', before: '6.4.3-1~exp2', hasFallback: true },
  { ...HIP, hasFallback: false },
  { ...ROCR, before: '5.2.3-4~exp1', hasFallback: false },
  { ...ROCR, before: '6.5', hasFallback: true },
  { ...ROCBLAS, from: '5.3.3+dfsg-2', before: '6.4.4-2', hasFallback: true },
  { ...ROCBLAS, hasFallback: false },
  measured(HIP, '5.2.3', UP_TO_GFX1035),
  measured(HIP, '5.7.1', [...UP_TO_GFX1103, ...gfx('940 941')]),
  measured(HIP, '6.4.3', [...UP_TO_GFX1201, ...gfx('940 941')]),
  measured(ROCR, '5.2.3', UP_TO_GFX1035),
  measured(ROCR, '6.1.2', [...UP_TO_GFX1103, ...gfx('940 941 1150 1151')]),
  measured(ROCR, '6.4.3', [...UP_TO_GFX1201, 'gfx950']),
  { ...SOLUS, package: /^(rocm-clr|rocm-hip|rocm-runtime)$/, from: '6.0.0' },
  { ...SOLUS, package: /^rocblas$/ },
  { ...UNPATCHED, ecosystem: 'deb', package: /^(hip-runtime-amd|hsa-rocr)/, source: "AMD's sources" },
  { ...UNPATCHED, ecosystem: 'rpm', source: "Fedora's patches" },
  { ...UNPATCHED, ecosystem: 'pacman', source: "Arch's patches" },
]
