import { oncePer } from '../../collections'
import type { Consumer, Stack } from '../stack'
import { parentOf } from '../installing/file-system'
import { isLibraryFolder } from '../installing/places'

const linkedToIn = oncePer(
  (stack: Stack) =>
    new Set<Consumer>(
      stack.consumers.flatMap((each) => each.file.needed.flatMap((name) => stack.resolve(name, each) ?? [])),
    ),
)

export function isLinkedTo(stack: Stack, consumer: Consumer): boolean {
  return linkedToIn(stack).has(consumer)
}

/** Whether a library lies outside the folders in which others look for one. */
export function liesApart({ file }: Consumer): boolean {
  return file.path.includes('/') && !isLibraryFolder(parentOf(file.path))
}

/** A shared object that nothing links to, and that has no versioned soname or lies apart, is opened by some host. */
export function isPlugIn(stack: Stack, consumer: Consumer): boolean {
  const { file, name } = consumer
  return file.kind === 'library' && (!/\.so\.\d/.test(name) || liesApart(consumer)) && !isLinkedTo(stack, consumer)
}
