import { basename } from 'node:path'
import { sum } from '../../collections'
import type { Binary } from '../../facts'
import { bestCode, coversAll, lacksCode, processorsIn } from '../../rocm/runs-on'
import { parseTarget, processorOf, sortedTargets } from '../../rocm/targets'
import { counted } from '../../words'
import { whyAbsent } from '../absence'
import type { Consumer } from '../binaries'
import {
  allCode,
  damageIn,
  hasTensileCode,
  isPerTarget,
  loadedCode,
  ownCode,
  sideFiles,
  targetsOf,
  targetsOfFiles,
} from '../gpu-code'
import { lookup } from '../lookup'
import { needsNoShippedCode } from '../run-time-code'
import { librariesIn, type Stack } from '../stack'
import { fallbackCodeFor } from './fallback'
import { packedBundlesOf } from './kernel-data/kpacks'

/** A part of a library that has no code for a processor, or a mode of it, that the rest has. */
export interface Gap {
  target: string
  /** Fatal gaps fail at run time whenever that part is reached. */
  fatal: boolean
  /** Names the part for good, whatever the words of `reason`. */
  part: string
  /** How many of that part lack the target, where there are several. */
  count?: number
  reason: string
}

function lackedBy(held: string[], processors: string[], fatal: boolean, part: string, reason: string): Gap[] {
  return processors.filter((processor) => lacksCode(held, processor)).map((target) => ({ target, fatal, part, reason }))
}

/** Those that the runtime's fallback does not close, with a relative's code that is whole in that part. */
export function gapsOf(stack: Stack, member: Consumer): Gap[] {
  const gaps = shippedGaps(stack, member)
  return gaps.filter(({ target, part }) => {
    const { relatives, fallback } = fallbackCodeFor(stack, member, processorOf(target))
    const isWhole = (relative: string): boolean =>
      !gaps.some((gap) => gap.part === part && processorOf(gap.target) === relative)
    return !(fallback?.value && !target.includes(':') && relatives.some(isWhole))
  })
}

function shippedGaps(stack: Stack, member: Consumer): Gap[] {
  if (allCode(member).length > 0 && needsNoShippedCode(member)) return []
  const processors = processorsIn(targetsOf(allCode(member)))
  const own = targetsOf(ownCode(member))
  const shared = sideFiles(member, 'code').filter((file) => file.targets.length > 0 && !isPerTarget(file))
  return [
    ...bundleGaps(member.file.bundles, targetsOf(member.file.targets)),
    ...packedBundleGaps(member),
    ...tensileGaps(stack, member, processors),
    ...(member.file.kpack
      ? lackedBy(own, kpackProcessors(stack, member), true, 'kpack', 'no kpack holds its kernels')
      : []),
    ...(member.file.targets.length > 0 && hasTensileCode(member)
      ? lackedBy(own, processors, false, 'own-code', 'only side files hold code, and the fat binary has none')
      : []),
    ...shared.flatMap(({ path, targets }) =>
      lackedBy(targets, processors, false, basename(path), `${basename(path)} holds only ${targets.join(', ')}`),
    ),
  ]
}

function packedBundleGaps(member: Consumer): Gap[] {
  const { held, surplus } = packedBundlesOf(member) ?? { held: [], surplus: [] }
  const built = sortedTargets(held.flat())
  const unheld = held.filter((targets) => targets.length === 0).length
  const inAll = (fatal: boolean, count: number): Gap[] =>
    lackedBy(
      [],
      count > 0 ? processorsIn(built) : [],
      fatal,
      'unpacked-bundles',
      `no kpack holds ${counted(count, 'bundle')} that it registers`,
    ).map((gap) => ({ ...gap, count }))
  return [
    ...bundleGaps(
      held.map((targets) => ({ targets, count: 1 })),
      built,
    ).map((gap) => ({ ...gap, reason: `${gap.reason} in its kpacks` })),
    ...inAll(true, unheld),
    ...inAll(false, held.length > 1 ? surplus.length : 0),
  ]
}

function bundleGaps(groups: Binary['bundles'], built: string[]): Gap[] {
  const bundles = groups.filter((group) => group.targets.length > 0)
  const total = sum(bundles, (group) => group.count)
  const gapIn = (target: string, holds: (targets: string[]) => unknown): Gap[] => {
    const held = sum(bundles, (group) => (holds(group.targets) ? group.count : 0))
    return held < total
      ? [
          {
            target,
            fatal: true,
            part: 'bundles',
            count: total - held,
            reason: `only ${held} of ${counted(total, 'bundle')} hold code`,
          },
        ]
      : []
  }
  const gaps = processorsIn(built).flatMap((processor) => gapIn(processor, (targets) => !lacksCode(targets, processor)))
  const modes = built.filter(
    (target) => target.includes(':') && !gaps.some((gap) => gap.target === processorOf(target)),
  )
  return [...gaps, ...modes.flatMap((mode) => gapIn(mode, (targets) => coversAll(targets, mode)))]
}

function tensileGaps(stack: Stack, member: Consumer, processors: string[]): Gap[] {
  const indexes = sideFiles(member, 'tensile-data')
  if (indexes.length === 0) return []
  const named = targetsOfFiles(indexes)
  // The older layout has one data file, which serves all.
  const data = named.length > 0 ? named : processors
  // Where each target's files are a package of their own, a partial release may simply not hold them all.
  const isSplit = member.side.every(
    ({ build, code }) => build !== member.build && processorsIn(targetsOfFiles(code.files)).length === 1,
  )
  const expected =
    isSplit && whyAbsent(stack) === 'not-ingested' ? processorsIn(targetsOf(loadedCode(member))) : processors
  const code = targetsOfFiles(sideFiles(member, 'code').filter(isPerTarget))
  const hasAllCode = code.length > 0 && !damageIn(member).loaded
  return [
    // A data file is known by its name, so none is seen for a target of a form that we cannot parse.
    ...lackedBy(data, expected.filter(parseTarget), true, 'tensile-data', 'there is no Tensile data file'),
    ...(hasAllCode
      ? lackedBy(
          code,
          expected.filter((each) => bestCode(data, each)),
          true,
          'side-code',
          'there is Tensile data and no Tensile code',
        )
      : []),
  ]
}

const searching = lookup(librariesIn, ({ file }): (string | undefined)[] =>
  file.kpack ? [file.kpack.searchPaths.join()] : [],
)

/**
 * The processors that a binary's kpacks should serve. Libraries that share a kpack need not share their targets
 * (cmake/therock_amdgpu_targets.cmake in ROCm/TheRock), so the others' count only where it has no entry at all.
 */
function kpackProcessors(stack: Stack, member: Consumer): string[] {
  const sharers = searching(stack, member.file.kpack?.searchPaths.join())
  const packed = targetsOf((ownCode(member).length > 0 ? [member] : sharers).flatMap(ownCode))
  return packed.length > 0 ? processorsIn([...packed, ...targetsOf(loadedCode(member))]) : []
}
