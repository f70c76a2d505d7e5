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
      sonames: values('provides').flatMap(sonameIn),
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

/** `liba.so=1-64`, `liba.so=liba.so-64` for a soname without a version, or the newer `lib:liba.so.1`. */
function sonameIn(provided: string): string[] {
  const [, stem, version = ''] = /^([^=]+\.so)=(.+)-(?:32|64)$/.exec(provided) ?? []
  if (stem) return [version.includes('.so') ? version : `${stem}.${version}`]
  return /^[^=]+\.so[.\d]*$/.test(provided) ? [provided.replace(/^\w+:/, '')] : []
}
