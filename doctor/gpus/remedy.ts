import { overrideAdvice, overrideFor } from '@/lib/rocm/gpus/override'
import { processorOf } from '@/lib/rocm/targets'
import { distinct } from '@/lib/collections'
import { listed } from '@/lib/words'
import { isIntegrated } from './device'
import { codeGaps, works, type Chain, type Judged } from './state'

/** The least that mends one GPU without harm to the others. */
export function remedyFor(gpu: Judged, all: Judged[], chain: Chain): string {
  const { device, target, variable } = gpu
  const hasCode = (other: string): boolean => serves(chain, other, target)
  const others = all.filter((each) => processorOf(each.target) !== processorOf(target))
  const cards = others.filter((each) => !isIntegrated(each.device))
  const isOwnWhole = codeGaps(chain.supportFor(target)).length === 0
  const isNeededByOthers = others.some((each) => each.variable && codeGaps(chain.supportFor(each.target)).length > 0)
  if (variable && isOwnWhole && !isNeededByOthers) return `Unset ${variable}.`
  if (target.endsWith('xnack+') && hasCode(target.replace(/\+$/, '-'))) return 'Run with xnack off: unset HSA_XNACK.'
  const kept = cards.some(works) ? cards.filter(works) : isIntegrated(device) ? cards : []
  if (kept.length > 0) return `Hide ${processorOf(target)} from ROCm: set ${visibleSetting(kept)}.`
  const override = overrideFor(target, hasCode)
  const sources = distinct(codeGaps(chain.supportFor(target)).map(({ library }) => chain.sourceOf(library, target)))
  const undecided = overrideFor(target, (processor) => isUndecided(chain.supportFor(processor)))
  if (!override && undecided && !variable)
    return `Get a build of ${listed(sources, 3)} with code for ${target}. Or mend what is missing or unread and ask again, since the code for ${undecided.processor} may then serve.`
  if (!override)
    return `${variable ? `Unset ${variable}, and get` : 'Get'} a build of ${listed(sources, 3) || 'ROCm'} with code for ${target}.`
  const advice = overrideAdvice(target, override)
  const same = all.filter((each) => !others.includes(each))
  return others.length > 0
    ? `${advice.slice(0, -1)}, and hide the other GPUs from it: set ${visibleSetting(same)}.`
    : advice
}

/**
 * Whether another target's code would mend every chain that lacks this one's, and break none. A chain that stops at an
 * absent library, and that no gap touches, loads under neither.
 */
function serves(chain: Chain, other: string, target: string): boolean {
  const support = chain.supportFor(other)
  const { answer, libraries } = support
  const touched = codeGaps(chain.supportFor(target)).flatMap(({ library, affects }) => [library, ...affects])
  const isOpen = libraries.some(
    ({ library, state, own }) =>
      own === 'unknown' || (['unknown', 'cannot-load'].includes(state) && touched.includes(library)),
  )
  return (
    other !== processorOf(target) &&
    (answer === 'yes' || (touched.length > 0 && codeGaps(support).length === 0 && !isOpen))
  )
}

function isUndecided(support: Judged['support']): boolean {
  const isBroken = support.libraries.some(({ state }) => state === 'cannot-load')
  return support.answer === 'unknown' || (isBroken && codeGaps(support).length === 0)
}

function visibleSetting(kept: Judged[]): string {
  const names = listed(distinct(kept.map(({ target }) => processorOf(target))))
  return kept.every(({ device }) => device.index !== null)
    ? `ROCR_VISIBLE_DEVICES=${kept.map(({ device }) => device.index).join(',')}, which leaves ${names}`
    : `ROCR_VISIBLE_DEVICES to the number of ${names} among the GPUs that rocminfo lists, counting from 0`
}
