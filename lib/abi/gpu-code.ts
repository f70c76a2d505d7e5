import { distinct } from '../collections'
import type { SideFile, TargetCode } from './facts'
import type { Member } from './stack'
import { FEATURES, isGeneric, modeOf, processorOf, processorsOf, sortedTargets, SPIRV } from './targets'

export type CodeKind = 'native' | 'generic' | 'spirv'

/** The library's own kernels: its fat binary, or the kpacks that replace it. */
export function ownCode(member: Member): TargetCode[] {
  const packed = member.side.filter(({ code }) => code.kernelName !== null).flatMap(({ code }) => code.targets)
  return [...member.file.targets, ...packed]
}

/** The code that the library loads from files, as rocBLAS does with Tensile's. */
export function loadedCode(member: Member): TargetCode[] {
  return member.side.filter(({ code }) => code.kernelName === null).flatMap(({ code }) => code.targets)
}

export function allCode(member: Member): TargetCode[] {
  return [...ownCode(member), ...loadedCode(member)]
}

export function sideFiles(member: Member, kind: SideFile['kind']): SideFile[] {
  return member.side.flatMap(({ code }) => code.files).filter((file) => file.kind === kind)
}

export function targetsOf(code: TargetCode[]): string[] {
  return sortedTargets(code.map(({ target }) => target))
}

export function kernelNames(code: TargetCode[]): Set<string> {
  const names = new Set<string>()
  for (const list of distinct(code.map(({ kernels }) => kernels.names()))) for (const name of list) names.add(name)
  return names
}

/** Whether the facts show all of a library's own GPU code. A report does not, nor does a library without its kpacks. */
export function knowsOwnCode(member: Member): boolean {
  return member.file.knows.gpuCode && (member.file.kpack === null || ownCode(member).length > 0)
}

/** A report may name a GPU file without listing its kernels. Only a binary can show that there are none. */
export function listsKernels(code: TargetCode): boolean {
  return code.kernels.count > 0 || code.bytes !== null
}

/** Which parts of a library's GPU code could not be read whole. A side file counts for each library of its component. */
export function damageIn({ build, component, file, side }: Member): { own: boolean; loaded: boolean } {
  const builds = distinct([build, ...side.map((each) => each.build)])
  const damaged = builds.flatMap(({ defects }) => defects).filter(({ kind }) => kind === 'damaged-gpu-code')
  const files = damaged.filter(
    (defect) => defect.component === component && !build.libraries.some(({ path }) => path === defect.path),
  )
  const isKpack = ({ path }: { path: string }): boolean => path.endsWith('.kpack')
  return { own: damaged.some(({ path }) => path === file.path) || files.some(isKpack), loaded: !files.every(isKpack) }
}

/** Whether a library loads a set of code files that each serve one target, as Tensile lays them out. */
export function hasTensileCode(member: Member): boolean {
  return sideFiles(member, 'code').some(isPerTarget)
}

export function isPerTarget({ path }: SideFile): boolean {
  return path.includes('gfx')
}

/** Whether some targets leave nothing of another uncovered. */
export function coversAll(targets: string[], target: string): boolean {
  return uncovered([target], targets).length === 0
}

/** Every processor that targets name, with generic ones expanded. SPIR-V names none. */
export function processorsIn(targets: string[]): string[] {
  return sortedTargets(targets.filter((target) => target !== SPIRV).flatMap(processorsOf))
}

function runsOn(target: string, processor: string): boolean {
  return target === SPIRV || processorOf(target) === processor || processorsOf(target).includes(processor)
}

/** The kind of code that the runtime would pick for a processor: native, then generic, then SPIR-V. */
export function bestCode(targets: string[], processor: string): CodeKind | null {
  const usable = targets.filter((target) => runsOn(target, processor))
  if (usable.some((target) => target !== SPIRV && !isGeneric(target))) return 'native'
  if (usable.some(isGeneric)) return 'generic'
  return usable.length > 0 ? 'spirv' : null
}

/** The settings of sramecc and xnack in which a processor can run some of the targets, such as `sramecc+:xnack-`. */
function modesOn(targets: string[], processor: string): string[] {
  return distinct(
    targets
      .filter((target) => runsOn(target, processor))
      .flatMap((target) => {
        const [sramecc = [], xnack = []] = FEATURES.map((feature) =>
          [...(modeOf(target, feature) ?? '+-')].map((mode) => feature + mode),
        )
        return sramecc.flatMap((first) => xnack.map((second) => `${first}:${second}`))
      }),
  )
}

/**
 * What `from` covers and `to` does not, as target IDs: a bare processor where `to` has nothing for it,
 * and with features (`gfx90a:xnack+`) where only a mode is lacking.
 */
export function uncovered(from: string[], to: string[]): string[] {
  const spirv = from.includes(SPIRV) && !to.includes(SPIRV) ? [SPIRV] : []
  const explicit = from.filter((target) => target !== SPIRV)
  const lacking = processorsIn(explicit).flatMap((processor) => {
    const kept = modesOn(to, processor)
    if (kept.length === 0) return [processor]
    const gone = modesOn(explicit, processor).filter((mode) => !kept.includes(mode))
    return gone.map((mode) => {
      const decisive = mode.split(':').filter((setting) => !kept.some((each) => each.includes(setting)))
      return `${processor}:${decisive.length > 0 ? decisive.join(':') : mode}`
    })
  })
  return sortedTargets([...lacking, ...spirv])
}
