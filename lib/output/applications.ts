import type { Application } from '../resources'
import { listed } from '../words'

/** One line for all GPUs. */
export function overview({ loads, cells }: Application): string {
  if (!loads) return cells[0]?.summary ?? 'It cannot load.'
  const served = cells.flatMap(({ answer, target }) => (answer === 'yes' ? target : []))
  if (served.length > 0) return `Ships code for ${listed(served, Infinity)}.`
  const isAlike = cells.every(({ summary }) => summary === cells[0]?.summary)
  if (isAlike) return cells[0]?.summary ?? 'The release holds no GPU code.'
  const open = cells.filter(({ answer }) => answer === 'unknown')
  return open[0]
    ? `Not known for ${listed(open.map(({ target }) => target))}. ${open[0].summary}`
    : 'No GPU has code on its whole chain.'
}
