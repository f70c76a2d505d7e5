import { gpuOf } from '@/lib/rocm/gpus'
import type { SeenOverride } from '@/lib/rocm/gpus/rocminfo'
import type { Problem } from '@/lib/output/doctor'

export interface Device {
  /** With its mode where that is known, as `gfx90a:sramecc+:xnack-`. Null where nothing tells. */
  target: string | null
  name: string
  /** Its number in ROCR_VISIBLE_DEVICES, where the order of the GPUs is known. */
  index: number | null
  /** Its number in HSA_OVERRIDE_GFX_VERSION_N. */
  node: number | null
  isHidden: boolean
  /** The one that a pasted rocminfo ran under. */
  override?: SeenOverride | null
}

export interface Devices {
  devices: Device[]
  problems: Problem[]
  notChecked: string[]
  /** Whether this machine is WSL, or the one that a pasted report comes from. */
  wsl?: 'here' | 'reported' | undefined
}

export function deviceName(target: string, product?: string): string {
  const { family } = gpuOf(target)
  const described = product ?? (family === 'Other' ? null : family)
  return described ? `${target} (${described})` : target
}

/** The graphics of a CPU, which often lie unused beside a card. */
export function isIntegrated({ target }: Device): boolean {
  return /^gfx(801|810|90[29c]|103[356]|1103|115.)\b/.test(target ?? '')
}
