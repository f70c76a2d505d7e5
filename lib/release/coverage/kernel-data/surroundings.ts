import { distinct, groupBy, oncePer } from '../../../collections'
import { parentOf } from '../../installing/file-system'
import type { Consumer, Stack } from '../../stack'

const linksByEnd = oncePer(({ fileSystem }: Stack) =>
  groupBy([...fileSystem.links.keys()], (path) => fileSystem.follow(path)?.path ?? ''),
)

/** The folders that a binary can take for its own, since it can be opened through a link. */
export function homesOf(stack: Stack, { file }: Consumer): string[] {
  return distinct([file.path, ...(linksByEnd(stack).get(file.path) ?? [])].map(parentOf))
}

/** The paths that match, and that lead to a file with something in it. */
export function filesMatching({ fileSystem }: Stack, pattern: RegExp): string[] {
  const isFilled = (path: string): boolean =>
    fileSystem.holders(fileSystem.follow(path)?.path ?? path).some(({ file }) => (file.size ?? 0) > 0)
  return [...fileSystem.files().keys(), ...fileSystem.links.keys()].filter(
    (path) => pattern.test(path) && isFilled(path),
  )
}

/** Whether a script of the release names one of these variables, and so may set it. */
export function isRedirected({ builds }: Stack, variables: string[]): boolean {
  return builds.some(({ installation }) => installation?.kernelData?.variables.some((name) => variables.includes(name)))
}
