// A container image is a release by itself: its packages, and one build with `system` for the rest.
import { placementOf } from '../ecosystems'
import type { Build } from '../facts'

export function isInImage(build: Build): boolean {
  return placementOf(build).isInImage === true
}

export function holdsImage(builds: Build[]): boolean {
  return builds.some(({ system }) => system)
}

/** Whether the builds are an image and nothing else, so that what they lack is missing. */
export function isImage(builds: Build[]): boolean {
  return holdsImage(builds) && builds.every(isInImage)
}

export function searchPathOfImage(builds: Build[]): { libraryPath: string[]; systemFolders: string[] } | undefined {
  const system = builds.find((build) => build.system)?.system
  return system && { libraryPath: system.libraryPath, systemFolders: system.systemFolders }
}
