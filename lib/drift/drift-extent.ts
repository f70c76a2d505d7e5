import type { LibraryDrift } from './drift'

/** Whether all of a library's GPU code was compared, kernel by kernel. */
export function areKernelsChecked({ targets, codeCompared }: LibraryDrift): boolean {
  return codeCompared === 'all' && (targets?.every(({ kernelsCompared }) => kernelsCompared) ?? false)
}

/** Whether a total of kernel changes over some libraries leaves out any GPU code that they may have. */
export function isKernelTotalPartial(libraries: LibraryDrift[]): boolean {
  return libraries.some((library) =>
    library.status === 'compared' ? !areKernelsChecked(library) : library.status === 'not-checked',
  )
}

/** A type breaks once, however many of a component's libraries and architectures reach it. */
export function countBrokenTypes(libraries: LibraryDrift[]): number {
  return new Set(libraries.flatMap(({ component, brokenTypes }) => brokenTypes.map((name) => `${component} ${name}`)))
    .size
}
