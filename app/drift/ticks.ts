/** Round figures above zero, of which the last is at least `most`. */
export function ticksUpTo(most: number, logarithmic: boolean): number[] {
  if (logarithmic)
    return Array.from({ length: Math.max(1, Math.ceil(Math.log10(most))) }, (_, power) => 10 ** (power + 1))
  const step = Math.ceil(most / 4)
  return Array.from({ length: Math.ceil(most / step) }, (_, index) => (index + 1) * step)
}
