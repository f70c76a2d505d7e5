import { distinct } from '@/lib/collections'
import type { Problem } from '@/lib/output/doctor'
import { overrideAdvice, overrideFor } from '@/lib/rocm/gpus/override'
import { processorOf } from '@/lib/rocm/targets'
import { listed } from '@/lib/words'
import type { Chain, Judged } from './state'

/** The runtime does not know the GPU, or its place in a generic target. Its other refusals hold for any GPU, and are findings. */
export function refusalOf({ target, runsAs, support }: Judged, chain: Chain): Problem | null {
  const refused = support.gaps.filter(
    ({ runtime }) => runtime?.rule === 'unknown-gpu' || runtime?.rule === 'generic-members',
  )
  const processor = processorOf(runsAs ?? target)
  const bare = support.libraries.length === 0 ? chain.strangerTo(processor) : null
  const runtime = (refused[0] ?? bare)?.runtime
  if (!runtime) return null
  const names = listed(refused.map(({ library }) => library))
  const override = overrideFor(target, (other) => chain.supportFor(other).answer === 'yes')
  const update = `Update ${chain.sourceOf(runtime.library)} to a release of ROCm that supports ${processor}.`
  return {
    check: 'runtime-lacks-gpu',
    severity: 'fault',
    message:
      runtime.rule === 'unknown-gpu'
        ? `${runtime.library} does not know ${processor}${bare ? '' : `, so it runs no code of ${names} there`}.`
        : `${runtime.library} does not run the generic code of ${names} on ${processor}.`,
    details: distinct(refused.flatMap(({ note }) => note ?? [])),
    remedy: override ? `${update} ${overrideAdvice(target, override)}` : update,
  }
}

/** For each fallback that a GPU relies on, whose code it runs and how that is known. */
export function fallbackNotes({ libraries }: Judged['support']): string[] {
  return distinct(libraries.flatMap(({ state, note }) => (state === 'fallback' && note) || []))
}
