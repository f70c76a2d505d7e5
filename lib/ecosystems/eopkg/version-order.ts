import { compareNumbers } from '../common-versions'
import { comparePep440Versions } from '../wheel/version-order'

export function versionAndRelease(whole: string): { version: string; release: string } {
  const [, version = whole, release = '0'] = /^(.*)-(\d+)$/s.exec(whole) ?? []
  return { version, release }
}

/** Orders two of `version-release`. eopkg upgrades by the release number alone, so the version only settles a tie. */
export function compareEopkgVersions(a: string, b: string): number {
  return compareNumbers(versionAndRelease(a).release, versionAndRelease(b).release) || compareVersionsFirst(a, b)
}

/** Each source package counts its own releases. */
export function compareVersionsFirst(a: string, b: string): number {
  const one = versionAndRelease(a)
  const other = versionAndRelease(b)
  return comparePep440Versions(one.version, other.version) || compareNumbers(one.release, other.release)
}
