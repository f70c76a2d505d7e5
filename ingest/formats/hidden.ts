/** Where wheels keep their libraries, ROCm its GPU code and version, and distros their debug files. */
const INSTALLED = /^\.(libs|kpack|info|build-id|debug|dwz)$/

/**
 * Whether a path below a folder, an archive or a repository is no part of it: a trash, a snapshot, `.git`, a file that
 * rsync is still writing, or what a Mac adds. A package that has a manifest installs all of its files, hidden or not.
 */
export function isHidden(path: string): boolean {
  return path.split('/').some((step) => step === '__MACOSX' || (/^\.(?!\.?$)/.test(step) && !INSTALLED.test(step)))
}

/** A Mac keeps the attributes of `NAME` in `._NAME`, which is never what its name says, in a package either. */
export function isAppleDouble(path: string): boolean {
  return /(^|\/)\._[^/]*$/.test(path)
}
