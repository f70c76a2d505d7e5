import type { Defect } from '../facts'
import type { Stack } from '../release/stack'
import { packageSubject, subjectOf, type Observation } from './check'

/** An observation for each defect of a kind, about the library that it is in or that it belongs to. */
export function defectsOf(
  stack: Stack,
  kind: Defect['kind'],
  describe: (path: string, cause: string) => string,
): Observation[] {
  return stack.builds.flatMap((build) =>
    build.defects
      .filter((defect) => defect.kind === kind)
      .map(({ path, component, cause }) => {
        const owner =
          stack.consumers.find((each) => each.build === build && each.file.path === path) ??
          stack.libraries.find((each) => each.build === build && each.component === component)
        return {
          subject: owner ? subjectOf(owner) : { ...packageSubject(build), component, stem: component },
          message: describe(path, cause).replace(/\.?$/, '.'),
          items: [path],
          hurts: owner && kind === 'damaged-gpu-code' ? [owner] : [],
        }
      }),
  )
}
