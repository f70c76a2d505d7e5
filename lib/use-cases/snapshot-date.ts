import { z } from 'zod'
import { InputError } from '../errors'

const IsoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })])

export function readSnapshotDate(text: string): Date {
  if (!IsoTime.safeParse(text).success)
    throw new InputError(`"${text}" is not a date. Write it as 2024-04-07 or 2024-04-07T12:00:00Z.`)
  if (new Date(text) > new Date()) throw new InputError(`The date ${text} lies in the future.`)
  return new Date(text)
}

/** A history runs one way, and a backup tells a release's snapshots apart by their times. */
export function dateAfter(newest: Date | undefined, date: Date): Date {
  if (!newest || date > newest) return date
  if (date.getTime() > newest.getTime() - 1_000) return new Date(newest.getTime() + 1)
  throw new InputError(
    `The release has a snapshot of ${newest.toISOString()}, which is later than the date given. Ingest the oldest first.`,
  )
}
