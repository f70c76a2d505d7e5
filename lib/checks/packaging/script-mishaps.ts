// The words that `install-script` and `upgrade-script` share.
import { sortedDistinct } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { AttributedBuild } from '../../release/attribution'
import type { Mishaps } from '../../release/installing/scripts'
import { listed } from '../../words'
import { packageSubject, type Observation } from '../check'
import type { Named, Wording } from '../wording'

type Fields = Named & { upgrade: string; script: string; guard: string }
export type MishapKinds = Record<'removes' | 'stale' | 'fails', Fields>

export const MISHAP_KINDS: Record<keyof MishapKinds, Wording<Fields>> = {
  removes: {
    message: ({ name, upgrade, script, items }) =>
      `In ${upgrade} of ${name}, the ${script} removes ${listed(items, 2)}, and nothing makes ${items.length > 1 ? 'them' : 'it'} again.`,
    remedy: ({ guard = 'Remove a path only when the package itself is removed' }) => `${guard}.`,
  },
  stale: {
    when: 'If only a first install makes it',
    message: ({ name, upgrade, items }) =>
      `After ${upgrade} of ${name}, ${listed(items, 2)} is not as a first install leaves it.`,
    remedy: ({ items = ['the path'] }) => `Make ${listed(items, 2)} in an upgrade too.`,
  },
  fails: {
    when: 'If a script fails',
    message: ({ name, items }) => `A script of ${name} is sure to fail: ${listed(items, 2)}.`,
    remedy: () => 'Let the script succeed with these arguments, also where it has run before.',
  },
}

/** `upgrade` says which one, as in `the next upgrade`. Only one that `isAtHand` can block for a path. */
export function observedMishaps(
  build: AttributedBuild,
  { removed, stale, failures }: Mishaps,
  upgrade: string,
  isAtHand: boolean,
): Observation<MishapKinds>[] {
  const guard = ecosystemOf(build).scripts?.guard ?? ''
  const observed = (
    kind: keyof MishapKinds,
    blocks: boolean,
    all: { path: string; by: string }[],
  ): Observation<MishapKinds>[] =>
    all.slice(0, 1).map(({ by }) => ({
      subject: packageSubject(build),
      severity: blocks ? 'blocker' : 'warning',
      kind,
      fields: { name: build.name, upgrade, script: by, guard },
      items: sortedDistinct(all.map(({ path }) => path)),
    }))
  const calls = failures.map(({ of, hook, entry, args }) => ({
    path: [of, entry ?? hook, ...args.slice(0, 1)].join(' ').trim(),
    by: hook,
  }))
  return [
    ...observed(
      'fails',
      failures.some(({ isFatal }) => isFatal),
      calls,
    ),
    ...observed('removes', isAtHand && removed.some(({ isNeeded }) => isNeeded), removed),
    ...observed('stale', false, stale),
  ]
}
