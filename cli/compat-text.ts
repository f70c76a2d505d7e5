import { compatCaveats, compatReasons, compatRows, subjectOf } from '@/lib/output/compat'
import { table } from '@/lib/output/terminal'
import type { Compat } from '@/lib/resources'

const GPUS_A_LINE = 4

export function compatText(compat: Compat & { url?: string }): string[] {
  const { releases, url } = compat
  const rows = compatRows(compat).flatMap(({ labels, answers }) =>
    labels.flatMap((_, at) => (at % GPUS_A_LINE ? [] : [[labels.slice(at, at + GPUS_A_LINE).join(' '), ...answers]])),
  )
  const distros = releases.map(({ distro }, at) => (releases[at - 1]?.distro === distro ? '' : distro))
  const notes = [
    ...compatReasons(compat).map((reason) => `${subjectOf(reason)}: ${reason.text}`),
    ...compatCaveats(compat),
    ...(url ? [url] : []),
  ]
  return [
    ...table([['', ...distros], ['', ...releases.map(({ release }) => release)], ...rows]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ]
}
