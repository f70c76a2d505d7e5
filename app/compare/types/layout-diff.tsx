import type { ReactNode } from 'react'
import { counted, figure } from '@/lib/words'
import { FoldedRows } from './folded-rows'
import { alignedRows, lanesOf, slotsOf, type Field, type Layout, type Row, type Slot } from './layout-rows'
import { Glyph, Legend, MARK_LOOKS, type Mark, type View } from './marks'

const MOST_LANES = 8
/** The share of a bar from which a field has room for its name. */
const LABELLED = 0.07
/** From `md` on, a cell is one line of offset, name, type and size. Below, the figures go under the name. */
const CELL =
  'grid grid-cols-[0.875rem_minmax(0,1fr)_auto] gap-x-1 px-1.5 py-1 md:grid-cols-[0.875rem_3.75rem_minmax(0,1fr)_minmax(0,1fr)_4rem] md:gap-x-2.5 md:px-3'

function placeOf({ offset }: Slot): string {
  const bit = (offset % 1) * 8
  return figure(Math.floor(offset)) + (bit ? `:${bit}` : '')
}

function widthOf({ offset, size }: Slot): string {
  return offset % 1 || size % 1 ? counted(size * 8, 'bit') : `${figure(size)} B`
}

/** Nothing is padded at the start, so what lies there is something that the compiler put in. */
function nameOf(slot: Slot): string {
  if (slot.mark === 'gap') return slot.offset === 0 ? 'implicit' : 'padding'
  return slot.name || 'unnamed'
}

function markOf(row: Row): Mark | null {
  const marks = row.flatMap((slot) => (slot && slot.mark !== 'gap' ? slot.mark : []))
  return marks.find((mark) => mark !== 'same') ?? marks[0] ?? null
}

export function LayoutDiff({ view: { before, after } }: { view: View<'layout'> }): ReactNode {
  if (before.size === null || after.size === null) return null
  const scale = Math.max(before.size, after.size, 1)
  const sides = [
    { title: 'Before', layout: before, slots: slotsOf(before) },
    { title: 'After', layout: after, slots: slotsOf(after) },
  ] as const
  const fieldsByName = [before, after].map(({ fields }) => new Map(fields.map((field) => [field.name, field])))
  const slots = sides.flatMap((side) => side.slots)
  const marks = [...before.fields, ...after.fields.filter(({ mark }) => mark === 'added')].map(({ mark }) => mark)
  return (
    <div className="panel">
      <div className="space-y-2 p-3">
        {sides.map((side) => (
          <ByteBar
            key={side.title}
            {...side}
            scale={scale}
            thin={sides.some((each) => lanesOf(each.slots).length > 2)}
          />
        ))}
        <div className="pt-1 sm:pl-15">
          <Legend marks={marks}>
            {slots.some(({ mark }) => mark === 'gap') && (
              <li className="flex items-center gap-1.5">
                <span className="hatched size-4 rounded-xs border border-line" />
                padding
              </li>
            )}
            {slots.some(({ offset }) => offset % 1) && <li>Offsets are byte:bit</li>}
          </Legend>
        </div>
      </div>
      <table aria-label="Byte layouts" className="w-full table-fixed text-xs leading-5">
        <thead>
          <tr>
            {sides.map(({ title, layout }) => (
              <th
                key={title}
                scope="col"
                className="border-t border-line bg-canvas p-0 text-left font-normal text-muted first:border-r"
              >
                <span className="block px-1.5 pt-1.5 max-md:pb-1.5 md:px-3">
                  <span className="text-sm font-semibold text-ink max-md:block">{title}</span>{' '}
                  {counted(layout.size ?? 0, 'byte')}
                  {layout.alignment !== null && `, aligned to ${layout.alignment}`}
                </span>
                <span aria-hidden className={`${CELL} font-medium max-md:hidden`}>
                  <span className="col-start-2 text-right">Offset</span>
                  <span>Field</span>
                  <span>Type</span>
                  <span className="text-right">Size</span>
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <FoldedRows rows={alignedRows(sides[0].slots, sides[1].slots)} columns={2} markOf={markOf} what="fields">
          {(row) => row.map((slot, side) => <SlotCell key={side} slot={slot} others={fieldsByName[1 - side]} />)}
        </FoldedRows>
      </table>
    </div>
  )
}

interface ByteBarProps {
  title: string
  layout: Layout
  slots: Slot[]
  /** The bytes of the full width, which both sides share. */
  scale: number
  thin: boolean
}

/** The table says the same, so screen readers skip it. */
function ByteBar({ title, layout, slots, scale, thin }: ByteBarProps): ReactNode {
  const lanes = lanesOf(slots).slice(0, MOST_LANES)
  const share = (bytes: number): string => `${(100 * bytes) / scale}%`
  return (
    <div aria-hidden className="grid grid-cols-[3rem_minmax(0,1fr)_3.5rem] items-center gap-x-1 text-xs sm:gap-x-3">
      <span className="text-muted">{title}</span>
      <div className="space-y-px">
        {lanes.map((lane, at) => (
          <div key={at} className={`relative ${thin ? 'h-2' : 'h-6'}`}>
            {lane.map((slot, at) => (
              <span
                key={at}
                title={`${nameOf(slot)}: ${widthOf(slot)} at ${placeOf(slot)}`}
                className={`absolute inset-y-0 flex items-center hover:opacity-70 ${slot.size / scale > 0.005 ? 'border-r border-surface' : ''} ${slot.mark === 'gap' ? 'hatched' : MARK_LOOKS[slot.mark].bar}`}
                style={{ left: share(slot.offset), width: `max(1px, ${share(slot.size)})` }}
              >
                {!thin && slot.mark !== 'gap' && slot.size / scale > LABELLED && (
                  <span className="mx-1 truncate rounded-xs bg-surface px-1 font-mono text-[11px] leading-4 max-md:hidden">
                    {slot.name}
                  </span>
                )}
              </span>
            ))}
          </div>
        ))}
      </div>
      <span className="text-right font-medium tabular-nums">{figure(layout.size ?? 0)} B</span>
    </div>
  )
}

function SlotCell({ slot, others }: { slot: Slot | undefined; others: Map<string, Field> | undefined }): ReactNode {
  const frame = 'border-t border-line p-0 align-top first:border-r'
  if (!slot) return <td className={`${frame} bg-canvas`} />
  const isGap = slot.mark === 'gap'
  const other = isGap || !slot.name ? undefined : others?.get(slot.name)
  // A field has one mark, and may have changed in more than that.
  const stressed = (fact: 'offset' | 'type' | 'size'): string =>
    !isGap && other && other[fact] !== slot[fact] ? `font-bold ${MARK_LOOKS[slot.mark].text}` : 'text-muted'
  return (
    <td className={`${frame} ${isGap ? 'hatched [--hatch:var(--color-sunken)]' : MARK_LOOKS[slot.mark].ground}`}>
      <div className={CELL}>
        <Glyph mark={isGap ? 'same' : slot.mark} />
        <span className={`tabular-nums max-md:order-1 max-md:col-start-2 md:text-right ${stressed('offset')}`}>
          <span className="md:sr-only">at </span>
          {placeOf(slot)}
        </span>{' '}
        <span className={`wrap-anywhere max-md:col-span-2 ${isGap || !slot.name ? 'text-muted italic' : 'font-mono'}`}>
          {nameOf(slot)}
        </span>{' '}
        <span
          className={`font-mono wrap-anywhere max-md:col-span-2 max-md:col-start-2 max-md:empty:hidden ${stressed('type')}`}
        >
          {!isGap && slot.type}
        </span>{' '}
        <span className={`text-right tabular-nums max-md:order-1 ${stressed('size')}`}>{widthOf(slot)}</span>
      </div>
    </td>
  )
}
