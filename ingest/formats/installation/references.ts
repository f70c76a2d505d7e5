import { posix } from 'node:path'
import type { Reference } from '@/lib/facts'

type Named = Omit<Reference, 'file'>

const PKG_CONFIG = /(^|\/)pkgconfig\/[^/]+\.pc$/
const CMAKE_PACKAGE = /(^|\/)cmake\/(.*\/)?[^/]*(config|targets|exports)[^/]*\.cmake$/i
const OPENCL_VENDOR = /(^|\/)etc\/OpenCL\/vendors\/[^/]+\.icd$/

/** Whether a file's text tells other programs where to find things. */
export function isReferring(path: string): boolean {
  return [PKG_CONFIG, CMAKE_PACKAGE, OPENCL_VENDOR].some((pattern) => pattern.test(path))
}

/** Stands for the package's root while variables are filled in. */
const ROOT = '/\0'

/** The path, absolute or from the package's root. `?` where a variable or the package's place decides, and none for a word. */
function settled(path: string): string[] {
  if (path.startsWith('${') && path.includes('/')) return ['?']
  if (!path.startsWith('/')) return []
  if (/[$@]/.test(path)) return ['?']
  if (!path.startsWith(ROOT)) return [posix.normalize(path)]
  const inside = posix.normalize(`.${path.slice(ROOT.length)}`)
  return [inside.startsWith('..') ? '?' : inside]
}

function named(role: Named['role'], paths: string[]): Named[] {
  return paths.map((path) => ({ role: path === '?' ? 'undecided' : role, path }))
}

/** Values can double with each line that defines one. */
const LONGEST_VALUE = 4096

function filled(text: string, variables: Map<string, string>): string {
  let added = 0
  return text.replaceAll(/\$\{(\w+)\}/g, (whole, name: string) => {
    const value = variables.get(name) ?? whole
    return (added += value.length) > LONGEST_VALUE ? whole : value
  })
}

/** The folders of `-I` and `-L` flags, as pc(5) defines the file. */
function pkgConfigPaths(file: string, text: string): string[] {
  const variables = new Map([['pcfiledir', `${ROOT}/${posix.dirname(file)}`]])
  return text.split('\n').flatMap((line) => {
    const [, name = '', sign, value = ''] = /^([\w.]+)\s*([=:])(.*)/.exec(line.trim()) ?? []
    const expanded = filled(value.trim(), variables).replaceAll('"', '')
    if (sign === '=') variables.set(name, expanded)
    if (sign !== ':' || !/^(cflags|libs)$/i.test(name)) return []
    return expanded.split(/\s+/).flatMap((word) => settled(word.replace(/^-[IL]/, '')))
  })
}

/** What `install(EXPORT)` writes, and `set_and_check` of `configure_package_config_file`. CMake refuses each of these if it is absent. */
const CMAKE_CHECKED =
  /\b(?:IMPORTED_LOCATION\w*|INTERFACE_(?:INCLUDE_DIRECTORIES|LINK_LIBRARIES)|set_and_check\s*\(\s*\w+)\s+"([^"]*)"/g

/** The folder above `lib/cmake/x` or `share/x/cmake`, which a file for one configuration takes from its parent. */
function usualPrefix(file: string): string {
  return `${ROOT}/${/^(?:(.*?)\/)??(?:lib(?:32|64)?|share|cmake)\/(?:[^/]+\/){0,3}[^/]+$/.exec(file)?.[1] ?? ''}`
}

function cmakeReferences(file: string, source: string): Named[] {
  const text = source.replaceAll(/^[ \t]*#.*/gm, '')
  const folder = `${ROOT}/${posix.dirname(file)}`
  const stepsUp = text.match(/get_filename_component\(_IMPORT_PREFIX "\$\{_IMPORT_PREFIX\}" PATH\)/g)?.length
  const fixedPrefix = /set\(_IMPORT_PREFIX "(\/[^"]*)"\)/.exec(text)?.[1]
  const packagePrefix = /get_filename_component\(PACKAGE_PREFIX_DIR "([^"]*)" ABSOLUTE\)/.exec(text)?.[1]
  const variables = new Map([['CMAKE_CURRENT_LIST_DIR', folder]])
  variables.set('_IMPORT_PREFIX', stepsUp ? folder + '/..'.repeat(stepsUp) : (fixedPrefix ?? usualPrefix(file)))
  if (packagePrefix) variables.set('PACKAGE_PREFIX_DIR', filled(packagePrefix, variables))
  const pathsIn = (lines: string): string[] =>
    [...lines.matchAll(CMAKE_CHECKED)].flatMap(([, list = '']) =>
      list.split(';').flatMap((path) => settled(filled(path, variables))),
    )
  const sure = new Set(pathsIn(outsideBranches(text)))
  return [
    ...named('cmake', [...sure]),
    ...named(
      'undecided',
      pathsIn(text).filter((path) => !sure.has(path)),
    ),
  ]
}

/** The lines that run whatever the platform and the options. */
function outsideBranches(text: string): string {
  let depth = 0
  const isUnconditional = (line: string): boolean => {
    const [, end] = /^\s*(end)?(?:if|function|macro)\s*\(/i.exec(line) ?? [null, null]
    if (end !== null) depth += end ? -1 : 1
    return depth <= 0
  }
  return text.split('\n').filter(isUnconditional).join('\n')
}

export function referencesIn(file: string, text: string): Named[] {
  if (PKG_CONFIG.test(file)) return named('pkg-config', pkgConfigPaths(file, text))
  if (CMAKE_PACKAGE.test(file)) return cmakeReferences(file, text)
  const [driver = ''] = text.trim().split('\n', 1)
  return driver ? [{ role: 'opencl-driver', path: driver.trim() }] : []
}

/** The program that the kernel starts for a script. */
export function interpreterIn(head: Buffer): Named[] {
  const path = /^#![ \t]*(\/\S+)\s/.exec(head.toString('latin1'))?.[1]
  return path ? [{ role: 'interpreter', path }] : []
}

/** The program that `env` looks up for a script. */
export function lookedUpIn(head: Buffer): string[] {
  const words = /^#![ \t]*\S*\/env[ \t]+([ -~\t]+)/.exec(head.toString('latin1'))?.[1]?.split(/\s+/) ?? []
  return words.filter((word) => /^[\w./+][\w./+-]*$/.test(word)).slice(0, 1)
}
