export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** `1 kernel`, `2,048 kernels`. */
export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${figure(count)} ${count === 1 ? singular : plural}`
}

/** Rounded up, so that a size above a limit never reads as equal to it. */
export function mebibytes(bytes: number): string {
  return `${figure(Math.ceil(bytes / 2 ** 20))} MiB`
}

/** `139 MB`: three digits, in powers of 1,000. */
export function size(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3))
  const power = Math.min(3, Math.floor(Math.log10(Math.max(rounded, 1)) / 3))
  return `${rounded / 1000 ** power} ${['B', 'kB', 'MB', 'GB'][power]}`
}

/** `a, b and c`, or `a, b and 7 more` past `most`. */
export function listed(items: readonly string[], most: number = 6): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${figure(items.length - most)} more`] : items
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('')
}
