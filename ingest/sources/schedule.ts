import { Cron } from 'croner'
import { InputError } from '@/lib/errors'

/** Croner takes more forms, single dates among them. */
const FIVE_FIELDS = /^\s*([^\s:]+\s+){4}[^\s:]+\s*$|^@\w+$/
const MINUTE_MS = 60_000
const HOUR_MS = 60 * MINUTE_MS

/** The first time after `after` that a crontab(5) pattern names, in UTC. */
export function nextRun(schedule: string, after: Date = new Date()): Date {
  const next = FIVE_FIELDS.test(schedule) && new Cron(schedule, { timezone: 'UTC' }).nextRun(after)
  if (!next) throw new InputError('must be a cron pattern that recurs, such as "0 */6 * * *", or "never"')
  return next
}

/** Data is stale once two scheduled pulls have passed without success, and never within the hour. */
export function staleTime(schedule: string, succeededAt: Date): Date {
  const second = nextRun(schedule, nextRun(schedule, succeededAt))
  return new Date(Math.max(second.getTime(), succeededAt.getTime() + HOUR_MS))
}

/** The wait doubles from a minute up to an hour. A schedule can shorten it, but not past the server's `Retry-After`. */
export function retryTime(schedule: string | null, failures: number, notBefore: number = 0): Date | null {
  if (!schedule) return null
  const backedOff = Date.now() + Math.min(MINUTE_MS * 2 ** (failures - 1), HOUR_MS)
  return new Date(Math.max(Math.min(backedOff, nextRun(schedule).getTime()), notBefore))
}
