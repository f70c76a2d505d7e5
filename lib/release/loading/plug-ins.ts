import type { Consumer } from '../binaries'
import { parentOf } from '../installing/file-system'
import { isLibraryFolder } from '../installing/places'
import { lookup } from '../lookup'
import { consumersIn, type Stack } from '../stack'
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

/** Sanitizers and allocators lie among plug-ins, and are loaded at a program's start. */
const PRELOADED = /san\b|san[-_.]|malloc|preload|memprof/

export const openersOf = lookup(consumersIn, ({ file }) => file.opens)

function isSurePlugIn(stack: Stack, plugIn: Consumer): boolean {
  return (
    liesApart(plugIn) || !plugIn.name.startsWith('lib') || openersOf(stack, plugIn.name).some((host) => host !== plugIn)
  )
}

/** Whether `dlopen` is the only way into a process for a library. */
export function isOnlyOpened(stack: Stack, library: Consumer): boolean {
  return isPlugIn(stack, library) && isSurePlugIn(stack, library) && !PRELOADED.test(library.name)
}

/** `libggml` of `libggml-cpu-haswell.so`. */
function familyOf({ stem }: Consumer): string {
  return stem.replace(/[-_].*/, '')
}

/** Plug-ins among which a host chooses. It takes the entry points of each by handle, so they may share names. */
export function areAlternatives(stack: Stack, a: Consumer, b: Consumer): boolean {
  const areKin = parentOf(a.file.path) === parentOf(b.file.path) && familyOf(a) === familyOf(b)
  return [a, b].every((each) => isPlugIn(stack, each) && (areKin || isSurePlugIn(stack, each)))
}
