import { type PackageInfo, required } from './package-format'

export const PKGINFO = '.PKGINFO'

/** A pacman package is a tarball with this file of `key = value` lines, described in PKGINFO(5). */
export function archInfo(text: string): PackageInfo {
  const lines = text.split('\n')
  const values = (key: string): string[] =>
    lines.filter((line) => line.startsWith(`${key} = `)).map((line) => line.slice(key.length + 3).trim())
  return {
    format: 'arch',
    name: required(values('pkgname')[0], 'pkgname', PKGINFO),
    version: required(values('pkgver')[0], 'pkgver', PKGINFO),
    architecture: values('arch')[0],
    relations: {
      provides: values('provides'),
      conflicts: values('conflict'),
      replaces: values('replaces'),
      recommends: values('optdepend'),
    },
    manifest: {
      source: values('pkgbase')[0] ?? null,
      summary: values('pkgdesc')[0] ?? null,
      homepage: values('url')[0] ?? null,
      licenses: values('license'),
      dependencies: values('depend'),
    },
  }
}
