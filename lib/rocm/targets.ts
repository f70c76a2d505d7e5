import { compareText, distinct } from '../collections'
import { GENERIC_MEMBERS } from './processors'

export const SPIRV = 'amdgcnspirv'

export const FEATURES = ['sramecc', 'xnack'] as const
export type Feature = (typeof FEATURES)[number]

const TARGET_ID =
  /^(gfx(?:\d+(?:-\d+)?-generic|\d[0-9a-f]{2,3}(?:-strict)?)|amdgcnspirv)((?:[:-](?:sramecc|xnack)[+-])*)$/

/** The canonical form of a target ID, also as file names spell it (`gfx90a-xnack+`). Null if it is none. */
export function parseTarget(text: string): string | null {
  const [, processor, features = ''] = TARGET_ID.exec(text.toLowerCase()) ?? []
  if (!processor) return null
  return [processor, ...(features.match(/(sramecc|xnack)[+-]/g) ?? []).sort()].join(':')
}

export function processorOf(target: string): string {
  const colon = target.indexOf(':')
  return colon < 0 ? target : target.slice(0, colon)
}

/** `+` or `-`, or null where the target runs in either mode. */
export function modeOf(target: string, feature: Feature): string | null {
  const setting = target.split(':').find((part) => part.startsWith(feature))
  return setting?.at(-1) ?? null
}

export function isGeneric(target: string): boolean {
  return processorOf(target).endsWith('-generic')
}

/** The processors that a target names: a generic target's members, or else its own. */
export function processorsOf(target: string): string[] {
  return GENERIC_MEMBERS.get(processorOf(target)) ?? [processorOf(target)]
}

function rank(target: string): number {
  const [, major, minor = 'f'] = /^gfx(\d+)(?:-(\d+))?-generic/.exec(target) ?? []
  const number = parseInt(major ? `${major}${minor}f` : processorOf(target).slice(3), 16)
  return Number.isNaN(number) ? Number.MAX_SAFE_INTEGER : number
}

/** Oldest GPU first: gfx803, gfx90a, gfx1030. */
export function compareTargets(a: string, b: string): number {
  return rank(a) - rank(b) || compareText(a, b)
}

export function sortedTargets(targets: Iterable<string>): string[] {
  return distinct(targets).sort(compareTargets)
}
