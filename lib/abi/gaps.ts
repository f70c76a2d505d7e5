import { basename } from 'node:path'
import { sum } from '../collections'
import { counted } from '../words'
import { allCode, bestCode, loadedCode, ownCode, processorsIn, sideFiles, targetsOf } from './gpu-code'
import type { Member, Stack } from './stack'

/** A part of a library that has no code for a processor that the rest has. */
export interface Gap {
  processor: string
  /** Fatal gaps fail at run time whenever that part is reached. */
  fatal: boolean
  reason: string
}

export function gapsOf(stack: Stack, member: Member): Gap[] {
  const processors = processorsIn(targetsOf(allCode(member)))
  const lackedBy = (targets: string[], fatal: boolean, reason: string, among: string[] = processors): Gap[] =>
    among.filter((processor) => !bestCode(targets, processor)).map((processor) => ({ processor, fatal, reason }))

  const own = targetsOf(ownCode(member))
  const tensileData = sideFiles(member, 'tensile-data').flatMap((file) => file.targets)
  const shared = sideFiles(member, 'code').filter((file) => file.targets.length > 0 && !file.path.includes('gfx'))
  const isPerTargetSet = sideFiles(member, 'code').some((file) => file.path.includes('gfx'))
  return [
    ...bundleGaps(member),
    ...(tensileData.length > 0 ? lackedBy(tensileData, true, 'there is no Tensile data file') : []),
    ...(member.file.kpack ? lackedBy(own, true, 'no kpack holds its kernels', kpackProcessors(stack, member)) : []),
    ...(member.file.targets.length > 0 && isPerTargetSet
      ? lackedBy(own, false, 'only side files hold code, and the fat binary has none')
      : []),
    ...shared.flatMap((file) =>
      lackedBy(file.targets, false, `${basename(file.path)} holds only ${file.targets.join(', ')}`),
    ),
  ]
}

function bundleGaps(member: Member): Gap[] {
  const bundles = member.file.bundles.filter((group) => group.targets.length > 0)
  const total = sum(bundles, (group) => group.count)
  return processorsIn(targetsOf(member.file.targets)).flatMap((processor) => {
    const held = sum(bundles, (group) => (bestCode(group.targets, processor) ? group.count : 0))
    return held < total
      ? [{ processor, fatal: true, reason: `only ${held} of ${counted(total, 'bundle')} hold code` }]
      : []
  })
}

/** Libraries with the same search paths read the same kpack files, so each file should serve them all. */
function kpackProcessors(stack: Stack, member: Member): string[] {
  const paths = member.file.kpack?.searchPaths.join()
  const sharers = stack.members.filter((other) => other.file.kpack?.searchPaths.join() === paths)
  const packed = targetsOf(sharers.flatMap(ownCode))
  return packed.length > 0 ? processorsIn([...packed, ...targetsOf(loadedCode(member))]) : []
}
