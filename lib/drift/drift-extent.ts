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
