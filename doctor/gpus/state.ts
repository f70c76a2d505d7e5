import type { Explained } from '@/lib/release/coverage/refusals'
import { gpuOf } from '@/lib/rocm/gpus'
import { overrideFor, processorOfVersion, versionOf } from '@/lib/rocm/gpus/override'
import { processorOf } from '@/lib/rocm/targets'
import type { supportIn } from '@/lib/views/support'
import type { Environment } from '../places'
import type { Device } from './device'

const OVERRIDE = 'HSA_OVERRIDE_GFX_VERSION'

type Support = ReturnType<typeof supportIn>

export interface Chain {
  /** Why no HIP here knows a processor. */
  strangerTo(processor: string): Explained | null
  supportFor(target: string): Support
  /** The targets that a library or program on it holds code for. */
  targetsOf(name: string, lacked: string): string[]
  /** How to name the package or the file to replace. */
  sourceOf(name: string, lacked?: string): string
  pathOf(key: string): string
}

/** A GPU as ROCm sees it, and the code that there is for it. */
export interface Judged {
  device: Device
  target: string
  /** The variable that makes ROCm take it for another GPU. */
  variable: string | null
  /** That variable with its value. */
  setting: string
  /** Null where the variable's value is no version. */
  runsAs: string | null
  /** Whether it is taken for a GPU with another instruction set. */
  isMistaken: boolean
  support: Support
}

/** libhsakmt takes a node's own variable before the one for all, and refuses to start on a value that is no version. */
export function judge(device: Device, target: string, chain: Chain, given: Environment): Judged {
  // The environment goes before a pasted report, so that one can ask what another override would do.
  const reported = device.override ? versionOf(device.override.reportedAs) : null
  const env: Environment = { ...given, [OVERRIDE]: given[OVERRIDE] ?? reported ?? undefined }
  const variable = [`${OVERRIDE}_${device.node}`, OVERRIDE].find((name) => env[name] !== undefined) ?? null
  const stated = variable ? processorOfVersion(env[variable] ?? '') : processorOf(target)
  const isOwn = stated === processorOf(target)
  const runsAs = isOwn ? target : stated
  const isMistaken = stated !== null && !isOwn && isOtherFamily(target, stated)
  return {
    device,
    target,
    variable: isOwn ? null : variable,
    setting: `${variable}=${env[variable ?? '']}`,
    runsAs,
    isMistaken,
    support: chain.supportFor(runsAs ?? target),
  }
}

export function isOtherFamily(target: string, processor: string): boolean {
  return !isRelative(target, processor) && gpuOf(processor).family !== gpuOf(target).family
}

export function isRelative(target: string, processor: string): boolean {
  return overrideFor(target, (each) => each === processor) !== null
}

export function works({ runsAs, isMistaken, support }: Judged): boolean {
  return runsAs !== null && !isMistaken && codeGaps(support).length === 0
}

/** What does not load fails on every GPU alike, and so says nothing of which to use. */
export function codeGaps({ gaps }: Support): Support['gaps'] {
  return gaps.filter(({ state }) => state !== 'cannot-load')
}
