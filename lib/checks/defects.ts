import { basename } from 'node:path'
import type { Defect } from '../facts'
import type { AttributedBuild } from '../release/attribution'
import { consumersIn, librariesIn, type Stack } from '../release/stack'
import { packageSubject, subjectOf, type Observed } from './check'
import type { Named } from './wording'

export type DefectFields = Named & { cause: string }

/** An observation for each defect of a kind, about the library that it is in or that it belongs to. */
export function defectsOf<N extends Defect['kind']>(
  stack: Stack,
  build: AttributedBuild,
  kind: N,
): (Observed & { kind: N; fields: DefectFields })[] {
  return build.defects
    .filter((defect) => defect.kind === kind)
    .map(({ path, component, cause }) => {
      const owner =
        consumersIn(stack, build).find((each) => each.file.path === path) ??
        librariesIn(stack, build).find((each) => each.component === component)
      return {
        subject: owner ? subjectOf(owner) : { ...packageSubject(build), component, stem: component },
        kind,
        fields: { name: basename(path), cause: cause.replace(/\.$/, '') },
        items: [path],
        hurts: owner && kind === 'damaged-gpu-code' ? [owner] : [],
      }
    })
}
