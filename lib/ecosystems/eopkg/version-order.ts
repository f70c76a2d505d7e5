import { compareNumbers } from '../common-versions'
import { comparePep440Versions } from '../wheel/version-order'

function parse(whole: string): { version: string; release: string } {
  const [, version = whole, release = '0'] = /^(.*)-(\d+)$/s.exec(whole) ?? []
  return { version, release }
}

/** Orders two of `version-release`. eopkg upgrades by the release number alone, so the version only settles a tie. */
export function compareEopkgVersions(a: string, b: string): number {
  return compareNumbers(parse(a).release, parse(b).release) || compareVersionsFirst(a, b)
}

/** Each source package counts its own releases. */
export function compareVersionsFirst(a: string, b: string): number {
  const one = parse(a)
  const other = parse(b)
  return comparePep440Versions(one.version, other.version) || compareNumbers(one.release, other.release)
}
