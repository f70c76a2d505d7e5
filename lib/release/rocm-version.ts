import type { AttributedBuild } from './attribution'
import { isRocmPackage, isTheRockPackage } from '../rocm/components'
import { ecosystemOf } from '../ecosystems'

/** Components whose packages are versioned as the ROCm release is. Most others, such as rocBLAS 4.0.0, may not be. */
const VERSIONED_AS_ROCM = new Set(['hip', 'rocr-runtime', 'rocm-core', 'rocm-opencl'])

const VERSIONED_AS_LLVM = new Set(['rocm-llvm', 'openmp-extras'])

/** The ROCm release that a build comes from, as `6.4`, or null where nothing tells. */
export function rocmVersionOf(build: AttributedBuild): string | null {
  const stated = build.manifest.rocmVersion ?? releaseInSuffix(build) ?? (isVersionedAsRocm(build) ? build.version : '')
  const [, major, minor] = /^(?:\d+:)?(\d{1,2})\.(\d+)/.exec(stated) ?? []
  return Number(major) >= 3 ? `${major}.${minor}` : null
}

/** AMD's packages end their upstream version with the release: 1.14.0.60302 and 18.0.0.25012.60302 are ROCm 6.3.2. */
function releaseInSuffix({ version, component }: AttributedBuild): string | null {
  const [, own = '', major, minor] = /^(?:\d+:)?((?:\d+\.){2,})(\d{1,2})([01]\d)\d\d(?:-|$)/.exec(version) ?? []
  // HIP's own version has a build number in third place, as in 6.1.40091.
  const isBuildNumber = own.split('.').length === 3 && VERSIONED_AS_ROCM.has(component)
  return major && !isBuildNumber ? `${major}.${Number(minor)}` : null
}

/** TheRock and some distros give ROCm's packages the release's version. An application that bundles HIP has its own. */
function isVersionedAsRocm(build: AttributedBuild): boolean {
  const { name, component, manifest, version } = build
  if (isTheRockPackage(name) || VERSIONED_AS_ROCM.has(component)) return true
  const isLlvmVersion = VERSIONED_AS_LLVM.has(component) && /^(\d+:)?\d\d/.test(version)
  return (
    Boolean(ecosystemOf(build).isVersionedAsRocm?.(build)) && isRocmPackage(name, manifest.source) && !isLlvmVersion
  )
}

export function compareRocmVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true })
}
