import { distinct } from '../../../collections'
import { derived } from '../../../memo'
import type { AttributedBuild } from '../../attribution'
import type { Consumer } from '../../binaries'
import { holdersOf, linksOf, parentOf, realPath } from '../../installing/file-system'
import { lookup } from '../../lookup'
import { buildsBy, gathered, type Stack } from '../../stack'

const linksTo = lookup(
  derived((stack: Stack, build: AttributedBuild) =>
    linksOf(build).map((link) => ({ ...link, end: realPath(stack, link.path) })),
  ),
  ({ end }) => [end],
)

/** The folders that a binary can take for its own, since it can be opened through a link. */
export function homesOf(stack: Stack, { file }: Consumer): string[] {
  return distinct([file, ...linksTo(stack, file.path)].map(({ path }) => parentOf(path)))
}

/** Finds the paths that match, and that lead to a file with something in it. */
export function filesMatching(pattern: RegExp): (stack: Stack) => string[] {
  return gathered((stack, build) =>
    [...(build.installation?.files.names() ?? []), ...linksOf(build).map(({ path }) => path)].filter(
      (path) =>
        pattern.test(path) && holdersOf(stack, realPath(stack, path) ?? path).some(({ file }) => (file.size ?? 0) > 0),
    ),
  )
}

const naming = buildsBy(({ installation }) => installation?.kernelData?.variables ?? [])

/** Whether a script of the release names one of these variables, and so may set it. */
export function isRedirected(stack: Stack, variables: string[]): boolean {
  return variables.some((name) => naming(stack, name).length > 0)
}
