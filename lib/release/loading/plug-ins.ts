import type { Consumer } from '../binaries'
import { parentOf } from '../installing/file-system'
import { isLibraryFolder } from '../installing/places'
import type { Stack } from '../stack'
import { isLinkedTo } from './dependencies'

/** Whether a library lies outside the folders in which others look for one. */
export function liesApart({ file }: Consumer): boolean {
  return file.path.includes('/') && !isLibraryFolder(parentOf(file.path))
}

/** A shared object that nothing links to, and that has no versioned soname or lies apart, is opened by some host. */
export function isPlugIn(stack: Stack, consumer: Consumer): boolean {
  const { file, name } = consumer
  return file.kind === 'library' && (!/\.so\.\d/.test(name) || liesApart(consumer)) && !isLinkedTo(stack, consumer)
}
