import { oncePer } from '../../collections'
import type { AttributedBuild } from '../attribution'
import type { Stack } from '../stack'
import { isBuildPath, isInLayout } from './places'
import { presenceOf, type Presence } from './presence'
import { placementOf } from '../../ecosystems'

/** A package's links, each with whether it leads somewhere. */
export const linksIn = oncePer((stack: Stack) =>
  oncePer((build: AttributedBuild): { path: string; target: string; presence: Presence }[] =>
    (build.installation?.symlinks ?? [])
      .filter(({ path }) => isInLayout(path))
      .map(({ path, target }) => {
        const presence = presenceOf(stack, build, path, true)
        const isStaged =
          presence !== 'present' &&
          isBuildPath(target) &&
          target.startsWith('/') &&
          !stack.fileSystem.isOwnGround(target, build)
        return { path, target, presence: isStaged && !placementOf(build).isReadInPlace ? 'absent' : presence }
      }),
  ),
)
