import { isGeneric, processorOf, processorsOf, SPIRV } from './targets'

/** The items whose code a processor runs: its own in any mode, or else a generic target's, or else SPIR-V. */
export function serving<T extends { target: string }>(items: T[], processor: string): T[] {
  const preferences = [
    (target: string): boolean => processorOf(target) === processor,
    (target: string): boolean => isGeneric(target) && processorsOf(target).includes(processor),
    (target: string): boolean => target === SPIRV,
  ]
  return (
    preferences.map((serves) => items.filter(({ target }) => serves(target))).find(({ length }) => length > 0) ?? []
  )
}

/** A library's drift on one processor, under the processor's name even where a generic target serves it. */
export function driftOn<T extends { target: string }>(rows: T[], processor: string): T[] {
  return serving(rows, processor).map((row) => ({ ...row, target: processor }))
}
