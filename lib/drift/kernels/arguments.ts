import { counted, listed } from '../../words'
import type { LayoutView, Mark } from '../types/change'

type Argument = Omit<LayoutView['fields'][number], 'mark'>

function argumentsIn(layout: string): Argument[] {
  return (layout ? layout.split(',') : []).map((each, at) => {
    const [offset, size, type = ''] = each.split(':')
    return { name: `argument ${at + 1}`, type, offset: Number(offset), size: Number(size) }
  })
}

function isAlike(a: Argument, b: Argument | undefined): boolean {
  return a.size === b?.size && a.type === b.type
}

/** Arguments have no names, so like ones are paired from both ends, and the rest by position. A pair shares the old name. */
function pairedWith(older: Argument[], newer: Argument[]): Argument[] {
  const shorter = Math.min(older.length, newer.length)
  let head = 0
  while (head < shorter && isAlike(newer[head] as Argument, older[head])) head++
  let tail = 0
  while (head + tail < shorter && isAlike(newer.at(-1 - tail) as Argument, older.at(-1 - tail))) tail++
  return newer.map((each, at) => {
    const twin = at >= newer.length - tail ? older.at(at - newer.length) : at < older.length - tail && older[at]
    return { ...each, name: twin ? twin.name : `new ${each.name}` }
  })
}

function markOf(own: Argument, other: Argument): Mark {
  if (own.size !== other.size) return 'resized'
  if (own.type !== other.type) return 'retyped'
  return own.offset === other.offset ? 'same' : 'moved'
}

function viewOf(own: Argument[], others: Argument[], unpaired: Mark): LayoutView {
  const twins = new Map(others.map((each) => [each.name, each]))
  return {
    size: own.reduce((end, { offset, size }) => Math.max(end, offset + size), 0),
    alignment: null,
    fields: own.map((each) => {
      const twin = twins.get(each.name)
      return { ...each, mark: twin ? markOf(each, twin) : unpaired }
    }),
  }
}

/** Two `Kernel.layout`s as a struct's are shown. */
export function argumentLayouts(before: string, after: string): Record<'before' | 'after', LayoutView> {
  const older = argumentsIn(before)
  const newer = pairedWith(older, argumentsIn(after))
  return { before: viewOf(older, newer, 'removed'), after: viewOf(newer, older, 'added') }
}

/** Such as `argument 2 went from 4 to 8 bytes and 3 arguments moved`. */
export function argumentChanges(older: string, newer: string): string {
  const { before, after } = argumentLayouts(older, newer)
  const twins = new Map(after.fields.map((each) => [each.name, each]))
  const altered = [...before.fields, ...after.fields.filter(({ mark }) => mark === 'added')].flatMap(
    ({ name, mark, size, type }) => {
      if (mark === 'resized') return `${name} went from ${size} to ${twins.get(name)?.size} bytes`
      if (mark === 'retyped') return `${name} went from ${type} to ${twins.get(name)?.type}`
      return mark === 'removed' || mark === 'added' ? `${name.replace('new ', '')} was ${mark}` : []
    },
  )
  const moved = after.fields.filter(({ mark }) => mark === 'moved').length
  return listed([...altered, ...(moved > 0 ? [`${counted(moved, 'argument')} moved`] : [])], 4)
}
