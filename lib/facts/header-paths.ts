const ROOT = /^(?:.*?\/)??include(?:\/[a-z0-9_]+-linux-gnu[a-z0-9]*)?(?=\/)/
const HEADER = /\.(h|hh|hpp|hxx)$/
const FRAGMENT = /\.(inc|inl|def|ipp|tcc|cuh)$/
/** A compiler's and a libc's headers are the machine's on both sides, and a manual's examples are no interface. */
const FOREIGN = /(^|\/)(share\/doc|sysroot|include\/c\+\+|lib(64)?\/(clang|gcc))\//

/** Whether a package's file is one to hand to the reader. */
export function isHeader(path: string): boolean {
  return ROOT.test(path) && (HEADER.test(path) || FRAGMENT.test(path)) && !FOREIGN.test(path)
}

/** Whether a package's symbolic link may lead to a header or to a folder of them. */
export function isHeaderLink(path: string): boolean {
  return ROOT.test(`${path}/`) && !FOREIGN.test(path)
}

export function isFragment(path: string): boolean {
  return !HEADER.test(path)
}

/** The folder that a program would name with `-I`. */
export function includeRoot(path: string): string {
  return ROOT.exec(path)?.[0] ?? ''
}

/** A header as a program would include it, which is the same wherever a distro installs it. */
export function includeName(path: string): string {
  return path.slice(includeRoot(path).length).replace(/^\//, '')
}

/** Whether the path stays below its root and can be written in an `#include` line. */
export function isPlainPath(path: string): boolean {
  return path.length < 1024 && !/(^|\/)\.{0,2}(\/|$)|[\p{C}"\\]/u.test(path)
}

/** Whether a header holds the tables or records that a library hands to tools. HIP and RCCL keep theirs in `amd_detail`. */
export function isForTools(name: string): boolean {
  return /((api|dispatch)_?(trace|table)\w*|prof_str)\.\w+$/i.test(name)
}

/** Whether programs are not meant to include a header by this name themselves. */
export function isInternal(name: string): boolean {
  return /(^|\/)(\w+_)?(details?|internal|impl|private)\//.test(name)
}
