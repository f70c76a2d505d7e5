// Why a runtime would not run the code that a binary ships for a GPU.
import { isKnownProcessor } from '../../rocm/processors'
import { LATE_GENERIC_MEMBERS } from '../../rocm/runtimes'
import { serving } from '../../rocm/serving'
import { isGeneric } from '../../rocm/targets'
import type { Consumer } from '../binaries'
import { allCode } from '../gpu-code'
import { compareRocmVersions, rocmVersionOf } from '../rocm-version'
import type { Stack } from '../stack'
import { basisInWords, findsNoGpu, gpusKnownTo, runtimeOf, type Known } from './runtime'
import { CODE_FORMS, supportFor } from './runtime-support'

export const RUNTIME_RULES = ['fallback', 'no-gpu', 'unknown-gpu', 'code-form', 'generic-members'] as const

/** The part of the runtime that decides a state, by which of its rules, and how that is known. */
export interface RuntimeReason extends Pick<Known<unknown>, 'library' | 'basis'> {
  rule: (typeof RUNTIME_RULES)[number]
}

export interface Explained {
  note: string
  runtime: RuntimeReason
}

export function explained(rule: RuntimeReason['rule'], known: Omit<Known<unknown>, 'value'>, text: string): Explained {
  return { note: `${text} ${basisInWords(known)}`, runtime: { rule, library: known.library, basis: known.basis } }
}

/** ROCr's `isa.cpp` gives it no generic target. */
export function hasOneIsa(processor: string): boolean {
  return /^gfx(7|8|908|90a)/.test(processor)
}

/** No code helps here. */
export function gpuRefusal(stack: Stack, binary: Consumer, processor: string): Explained | null {
  const runtime = runtimeOf(stack, binary)
  const { hip, rocr } = runtime
  const none = findsNoGpu(runtime)
  if (none && !hasOneIsa(processor))
    return explained('no-gpu', none, `${none.library} finds no GPU with ${rocr?.name}.`)
  if (!isKnownProcessor(processor) || isGeneric(processor)) return null
  const stranger = [hip, rocr]
    .flatMap((part) => (part ? gpusKnownTo(part) : []))
    .find(({ value }) => value && !value.includes(processor.replace(/-strict$/, '')))
  return stranger ? explained('unknown-gpu', stranger, `${stranger.library} does not know ${processor}.`) : null
}

/** `isPassedOver` where the runtime goes on to look for other code. */
export function codeRefusal(
  stack: Stack,
  binary: Consumer,
  processor: string,
): (Explained & { isPassedOver: boolean }) | null {
  const { hip, rocr } = runtimeOf(stack, binary)
  const code = serving(allCode(binary), processor)
  for (const form of CODE_FORMS.toSorted((a, b) => Number(!a.isPassedOver) - Number(!b.isPassedOver))) {
    const reader = form.runtime === 'HIP' ? hip : rocr
    if (!reader || !code.some(form.isUsedBy) || supportFor(stack, binary, form).state !== 'refused') continue
    const known = { library: reader.name, basis: 'table', source: form.reference } as const
    const text = `${reader.name} does not read ${form.what}.`
    return { ...explained('code-form', known, text), isPassedOver: form.isPassedOver ?? false }
  }
  const generic = code.find(({ target }) => isGeneric(target))?.target
  const late = LATE_GENERIC_MEMBERS.find(({ processors }) => processors.includes(processor))
  if (!hip || !generic || !late) return null
  const version = rocmVersionOf(hip.build)
  if (version && late.presentFrom && compareRocmVersions(version, late.presentFrom) >= 0) return null
  const isAbsent = version !== null && compareRocmVersions(version, late.absentThrough) <= 0
  const known = {
    library: hip.name,
    basis: isAbsent ? 'table' : 'unknown',
    source: "HIP's map of generic targets",
  } as const
  const text = `${hip.name} ${isAbsent ? 'does' : 'may'} not count ${processor} as a member of ${generic}.`
  return { ...explained('generic-members', known, text), isPassedOver: true }
}
