const MOST_TICKS = 4

/** Round figures, evenly spaced, that reach `below` under zero and `above` over it. */
export function divergingTicks(below: number, above: number, logarithmic: boolean): number[] {
  const reach = (extent: number): number => Math.max(1, logarithmic ? Math.log10(extent) : extent)
  const step = Math.ceil(reach(Math.max(below, above)) / MOST_TICKS)
  const side = (extent: number): number[] =>
    Array.from({ length: Math.ceil(reach(extent) / step) }, (_, index) => (index + 1) * step).map((tick) =>
      logarithmic ? 10 ** tick : tick,
    )
  return [...side(below).map((tick) => -tick), 0, ...side(above)].sort((a, b) => a - b)
}
