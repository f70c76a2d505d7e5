// Files under a library's name that are none, such as a linker script, a program or detached debug information. The
// loader passes over a library of another architecture, but stops at one of these.
import { basename } from 'node:path'
import { oncePer } from '../../collections'
import { sonameStem } from '../../rocm/components'
import type { AttributedBuild } from '../attribution'
import type { Consumer } from '../binaries'
import { realPath } from '../installing/file-system'
import { lookup } from '../lookup'
import { systemIn, type Stack } from '../stack'
import type { Edge } from './edges'
import { firstHeld, pathsTried, statedPaths } from './loader'

const LIBRARY_NAME = /\.so(\.\d+)*$/

const nonLibrariesIn = oncePer((build: AttributedBuild) =>
  (build.installation?.files.names() ?? [])
    .filter((path) => LIBRARY_NAME.test(path))
    .map((path) => ({ build, path, binary: build.binaries.find((each) => each.path === path) }))
    .filter(({ binary }) => binary?.kind !== 'library'),
)

const nonLibrariesOfStem = lookup(
  (_: Stack, build) => nonLibrariesIn(build),
  ({ path }) => [sonameStem(basename(path))],
)

/** The path of such a file, if the last of a chain meets one in its search for a name. */
export function nonLibraryFor(stack: Stack, { name, isFound }: Edge, chain: Consumer[]): string | undefined {
  const suspects = nonLibrariesOfStem(stack, sonameStem(basename(name)))
  // What the scanner could not read may yet be a library to the loader.
  if (suspects.length === 0 || stack.unreadable.length > 0) return undefined
  const { architecture } = (chain.at(-1) as Consumer).file
  // ldconfig leaves them out of its cache, so in the system's folders they hide no library.
  for (const tried of (isFound ? statedPaths : pathsTried)(stack, name, chain)) {
    if (firstHeld(stack, [tried], architecture).length > 0) return undefined
    const inBase = systemIn(stack)?.libraries.find(({ paths }) => paths.includes(realPath(stack, tried) ?? ''))
    if (inBase?.architecture === architecture) return undefined
    if (inBase) continue
    const met = suspects.find(({ path }) => path === realPath(stack, tried))
    if (met && (met.binary?.architecture ?? architecture) === architecture) return met.path
  }
  return undefined
}
