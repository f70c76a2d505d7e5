// Whether a binary loads in a release. Every answer about a GPU or an application takes it from here.
import { isDeepStrictEqual } from 'node:util'
import { derived } from '../../memo'
import { counted, listed } from '../../words'
import type { Consumer } from '../binaries'
import type { Stack } from '../stack'
import { loadOf } from './graph'
import { breaksOf, faultOf, type Fault } from './load-faults'
import { isSureMiss, missesFrom } from './misses'
import { isProvidedElsewhere } from './origins'

/** `at` names the binary of the chain that the reason lies in. */
export type Loading = { loads: 'yes' } | { loads: 'no' | 'unknown'; at: string; reason: string }

/** What is wrong with a binary, as clauses that follow its name. */
export function faultClauses({ needed, available, lacking, unreachable, refused, imports }: Fault): string[] {
  return [
    needed.length > 0 && `needs ${listed(needed)}; the release has ${listed(available)}`,
    lacking.length > 0 && `needs ${listed(lacking)}, which the release does not hold`,
    unreachable.length > 0 && `needs ${listed(unreachable)}, which the loader does not find`,
    // A finding that an older version stored has none.
    ...(refused ?? []),
    imports > 0 && `imports ${counted(imports, 'symbol')} that no library it links to exports`,
  ].filter((clause) => clause !== false)
}

/** The fault is that of the last library of `chain`, or the binary's own if that is empty. */
export function cannotLoad(fault: Fault & { name: string; chain: string[] }): string {
  const clauses = [...fault.chain.map((name) => `needs ${name}`), ...faultClauses(fault).slice(0, 1)]
  return `${fault.name} cannot load: it ${clauses.join(', which ')}.`
}

function doubtAbout(stack: Stack, root: Consumer): Loading | undefined {
  const { linked, edges } = loadOf(stack, root)
  const unknown = ({ name }: Consumer, clause: string): Loading => ({
    loads: 'unknown',
    at: name,
    reason: `${name} ${clause}.`,
  })
  const absent = edges.find(
    ({ kind, status, name }) => kind === 'linked' && status === 'not-ingested' && !isProvidedElsewhere(stack, name),
  )
  if (absent) return unknown(absent.asker, `needs ${absent.name}, which was not ingested`)
  const miss = missesFrom(stack, root.build).find((each) => each.chain[0] === root && !isSureMiss(stack, each))
  if (miss) return unknown(miss.asker, `needs ${miss.name}, which is not on the loader's path as far as that is known`)
  const unread = [root, ...linked].find(({ file }) => !file.demands)
  return unread && unknown(unread, 'is known only from a report or an older scan')
}

/** With the nearest reason. What lies outside ROCm and is not in the release counts as given. */
export const loadingOf = derived((stack: Stack, root: Consumer): Loading => {
  const [nearest] = breaksOf(stack, root)
  if (!nearest) return doubtAbout(stack, root) ?? { loads: 'yes' }
  const chain = nearest.chain.slice(1).map(({ name }) => name)
  return { loads: 'no', at: nearest.at.name, reason: cannotLoad({ ...faultOf(nearest), name: root.name, chain }) }
}, isDeepStrictEqual)
