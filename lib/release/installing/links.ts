import { placementOf } from '../../ecosystems'
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import type { Stack } from '../stack'
import { isInInstallPrefix, linksOf, scriptedLinksOf } from './file-system'
import { isBuildPath, isInLayout, isSystemPackage } from './places'
import { presenceOf, type Presence } from './presence'

/** A package's links, each with whether it leads somewhere. */
export const linksIn = derived(
  (stack: Stack, build: AttributedBuild): { path: string; target: string; presence: Presence }[] =>
    [...linksOf(build), ...scriptedLinksOf(build).filter(({ isSure }) => isSure)]
      .filter(({ path }) => isInLayout(path) || (path === 'opt/rocm' && isSystemPackage(build)))
      .map(({ path, target }) => {
        const presence = presenceOf(stack, build, path, true)
        const isStaged =
          presence !== 'present' &&
          isBuildPath(target) &&
          target.startsWith('/') &&
          !isInInstallPrefix(stack, target, build)
        return { path, target, presence: isStaged && !placementOf(build).isReadInPlace ? 'absent' : presence }
      }),
)
