import type { SnapshotRef } from '@/lib/resources'

export { size } from '@/lib/words'

const TIME_UNITS = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const

const relative = new Intl.RelativeTimeFormat('en')

export function day(time: string): string {
  return time.slice(0, 10)
}

export function minute(time: string): string {
  return `${day(time)} ${time.slice(11, 16)} UTC`
}

export function fromNow(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000
  const unit = TIME_UNITS.find(([, length]) => Math.abs(seconds) >= length)
  if (unit) return relative.format(Math.round(seconds / unit[1]), unit[0])
  return seconds > 5 ? 'within a minute' : 'just now'
}

export function versionList(versions: number[]): string {
  return versions.map((version) => `v${version}`).join(', ')
}

/** Names a snapshot with no more than it takes to tell it from another. */
export function nameBeside(snapshot: SnapshotRef, other: SnapshotRef): string {
  if (snapshot.distro !== other.distro) return `${snapshot.distro} ${snapshot.release}`
  return snapshot.release === other.release ? `${snapshot.release} @${snapshot.id}` : snapshot.release
}
