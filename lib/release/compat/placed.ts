// Somebody's own binaries, as they lie on a machine that has a release.
import { distinct } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import { slotOf } from '../../ecosystems/version-order'
import type { Build } from '../../facts'
import type { AttributedBuild } from '../attribution'
import { searchPathOfImage } from '../image'
import type { Inputs } from '../inputs'
import { parentOf } from '../installing/file-system'
import { loadOf } from '../loading/graph'
import { systemFolders } from '../loading/loader'
import { missesFrom } from '../loading/misses'
import { overlay } from '../overlay'
import { consumersIn, stackOf, systemIn, type Stack } from '../stack'

export interface Placed {
  stack: Stack
  /** The inputs. */
  own: AttributedBuild[]
}

/** A container takes nothing from the release of its host. An image without a C library is only copied from. */
export function isWholeSystem(alone: Stack): boolean {
  return systemIn(alone)?.isWhole === true
}

/** Where a bundle keeps the libraries that no run path of it is meant to find, and that its launcher must so point to. */
function launcherPath(alone: Stack): string[] {
  const folders = alone.builds.filter(isPortable).flatMap((build) => {
    const missed = new Set(missesFrom(alone, build).map(({ held }) => held))
    return consumersIn(alone, build)
      .flatMap((root) => loadOf(alone, root).steps)
      .flatMap(({ library, isFound }) =>
        library && !isFound && !missed.has(library) ? parentOf(library.file.path) : [],
      )
  })
  return distinct([...(searchPathOfImage(alone.builds)?.libraryPath ?? []), ...folders])
}

function isPortable(build: Build): boolean {
  return build.installation !== null && placementOf(build).root === 'anywhere'
}

/**
 * A package or a bare library takes the place of the release's. A wheel or a bundle lies beside the release, and the
 * loader comes to its libraries first. `alone` is the inputs by themselves.
 */
export function placedOn(release: Stack, inputs: Inputs, alone: Stack): Placed {
  if (isWholeSystem(alone)) return { stack: alone, own: alone.builds }
  const replaces = (build: Build): boolean =>
    release.builds.some((old) => slotOf(old) === slotOf(build) && ecosystemOf(old) === ecosystemOf(build))
  const beside = inputs.builds.filter((build) => isPortable(build) && !replaces(build))
  const installed = inputs.builds.filter((build) => !beside.includes(build))
  const laid = overlay(release.facts, { ...inputs, builds: installed })
  const libraryPath = [...launcherPath(alone), ...(release.searchPath?.libraryPath ?? [])]
  const folders = distinct([...systemFolders(alone), ...systemFolders(release)])
  // An image's own search path would hide the release.
  const isStated = libraryPath.length > 0 || alone.searchPath !== undefined
  const searchPath = isStated ? { libraryPath, systemFolders: folders } : release.searchPath
  const stack = stackOf({ ...laid, builds: [...laid.builds, ...beside], searchPath }, release)
  const ids = new Set(inputs.builds.map(({ id }) => id))
  return { stack, own: stack.builds.filter(({ id }) => ids.has(id)) }
}
