// Which release of glibc or GCC first has a symbol version.
import type { Runtime } from '../../ecosystems/ecosystem'

/**
 * From the libstdc++ manual's "ABI Policy and Guidelines", and for GCC 16 from Debian's build of 16.2. Earlier steps are
 * older than any system that runs ROCm.
 */
const FIRST_GCC: Record<string, Record<number, string>> = {
  'GLIBCXX_3.4': {
    20: '4.9', 21: '5', 22: '6', 23: '7', 24: '7.2', 25: '8', 26: '9', 27: '9.2', 28: '9.3', 29: '11', 30: '12',
    31: '13', 32: '13.2', 33: '14', 34: '15', 35: '16', 36: '16.2',
  },
  'CXXABI_1.3': { 8: '4.9', 9: '5', 10: '6', 11: '7', 12: '9', 13: '11', 14: '13', 15: '14', 16: '16', 17: '16' },
} // prettier-ignore

/** Markers of loader features. The later ones were also added to the branches of older releases. */
const GLIBC_MARKERS = new Map([
  ['GLIBC_ABI_DT_RELR', { release: '2.36' }],
  ['GLIBC_ABI_DT_X86_64_PLT', { release: '2.43', orEarlier: true as const }],
  ['GLIBC_ABI_GNU_TLS', { release: '2.43', orEarlier: true as const }],
  ['GLIBC_ABI_GNU2_TLS', { release: '2.43', orEarlier: true as const }],
])

export interface FirstRelease {
  runtime: Runtime
  release: string
  /** Some builds of older releases have it too. */
  orEarlier?: true
  /** It is newer than the table, and `release` is only the first that could have it. */
  orLater?: true
}

/** Undefined for a version of another library, and for one that every system has. */
export function firstReleaseWith(version: string): FirstRelease | undefined {
  const marker = GLIBC_MARKERS.get(version)
  if (marker) return { runtime: 'glibc', ...marker }
  const [, prefix, release] = /^(GLIBC|GCC)_(\d+\.\d+)/.exec(version) ?? []
  if (release) return { runtime: prefix === 'GCC' ? 'libgcc' : 'glibc', release }
  const [, series = '', step] = /^(GLIBCXX_3\.4|CXXABI_1\.3)\.(\d+)$/.exec(version) ?? []
  const known = Object.entries(FIRST_GCC[series] ?? {})
  const [lastStep, last] = known.at(-1) ?? []
  if (last && Number(step) > Number(lastStep)) return { runtime: 'libstdc++', release: last, orLater: true }
  const first = known.find(([each]) => each === step)
  return first && { runtime: 'libstdc++', release: first[1] }
}
