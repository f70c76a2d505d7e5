// The files that a package offers as commands. A module or a helper with a `#!` line may never be run by itself.
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import type { Stack } from '../stack'
import { linksOf, realPath } from './file-system'
import { isInLayout } from './places'

const COMMAND = /((^|\/)s?bin|^[^/]+\.data\/scripts)\/[^/]+$/

const linkedIn = derived(
  (stack: Stack, build: AttributedBuild) =>
    new Map(linksOf(build).flatMap(({ path }) => (COMMAND.test(path) ? [[realPath(stack, path), path]] : []))),
)

/** Its path in a `bin` folder: that of a link to it, or its own. */
export function commandFor(stack: Stack, build: AttributedBuild, file: string): string | undefined {
  const command = linkedIn(stack, build).get(file) ?? file
  return COMMAND.test(command) && isInLayout(command) ? command : undefined
}
