import { distinct } from '../collections'
import { couldServe } from './processors'
import { FEATURES, isGeneric, modeOf, processorOf, processorsOf, sortedTargets, SPIRV } from './targets'

export type CodeKind = 'native' | 'generic' | 'spirv'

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

/** Whether only a target that we do not know, or know no generic target for, could give a processor its code. */
export function isUndecided(targets: string[], processor: string): boolean {
  return !bestCode(targets, processor) && targets.some((target) => couldServe(processorOf(target), processor))
}

/** Whether it is certain that none of the targets runs on a processor. */
export function lacksCode(targets: string[], processor: string): boolean {
  return !bestCode(targets, processor) && !isUndecided(targets, processor)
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
 * and with features (`gfx90a:xnack+`) where only a mode is lacking. What is undecided is left out.
 */
export function uncovered(from: string[], to: string[]): string[] {
  if (from.every((target) => to.includes(target))) return []
  const spirv = from.includes(SPIRV) && !to.includes(SPIRV) ? [SPIRV] : []
  const explicit = from.filter((target) => target !== SPIRV)
  const lacking = processorsIn(explicit).flatMap((processor) => {
    const kept = modesOn(to, processor)
    if (kept.length === 0) return isUndecided(to, processor) ? [] : [processor]
    const gone = modesOn(explicit, processor).filter((mode) => !kept.includes(mode))
    return gone.map((mode) => {
      const decisive = mode.split(':').filter((setting) => !kept.some((each) => each.includes(setting)))
      return `${processor}:${decisive.length > 0 ? decisive.join(':') : mode}`
    })
  })
  return sortedTargets([...lacking, ...spirv])
}
