import { isLacking, isProvidedElsewhere, needsOf, type Need } from '../../release/loading/dependencies'
import { breaksOf, ownFaultOf, type Break, type OwnFault } from '../../release/loading/load-faults'
import { successorOf, toRebuild } from '../../release/rebuild-order'
import type { Consumer, Stack } from '../../release/stack'
import { symbolKey } from '../../release/symbols'
import { isMeasured, unlinkedProvider } from '../../release/loading/unresolved-imports'
import { distinct } from '../../collections'
import { counted, listed } from '../../words'
import { subjectOf, type Observation, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import { libraryUnreachable } from './library-unreachable'

export const dependencyUnresolved: StateCheck = {
  id: 'dependency-unresolved',
  title: 'Dependency unresolved',
  severity: 'blocker',
  explanation:
    'A library or program needs a soname that the release has only at another version, or a ROCm library that a complete release lacks, or imports a symbol that none of the libraries it links to exports. It cannot load, and neither can anything that needs it: each of those is named once, with the chain that leads to the fault.',
  remedy:
    'Rebuild the package against the libraries of this release, linking with `-Wl,--no-undefined`, or ship the version that it was built against as well. Remove a leftover of an old soname, and rebuild what still needs it. Where the fault lies further down the chain, mend it there. If another repository gives the library, list it under `provided` in the policy.',
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  onApplications: 'blocker',
  inspect: (stack) =>
    distinctConsumers(stack).flatMap((consumer) => [...ownFault(stack, consumer), ...inheritedFault(stack, consumer)]),
  notChecked(stack) {
    const needs = stack.consumers.flatMap((consumer) =>
      needsOf(stack, consumer).filter(({ status }) => status !== 'external' || !consumer.isApplication),
    )
    const named = (status: Need['status']): string[] =>
      needs.filter((need) => need.status === status && !isLacking(stack, need)).map(({ name }) => name)
    const absent = named('not-ingested')
    const reports = needs.filter((need) => need.status === 'resolved' && !need.providers.every(isMeasured))
    const unattributed = distinctConsumers(stack).flatMap(({ build, file, isApplication }) =>
      build.evidence === 'measured' || isApplication
        ? []
        : file.imports.items().flatMap(({ name, from }) => (from === 'UNKNOWN' ? `${build.name}: ${name}` : [])),
    )
    return [
      ...skipped(
        'not-ingested',
        absent.filter((name) => !isProvidedElsewhere(stack, name)),
      ),
      ...skipped(
        'provided',
        absent.filter((name) => isProvidedElsewhere(stack, name)),
      ),
      ...skipped('external', named('external')),
      ...skipped(
        'imports-from-report',
        reports.map(({ name }) => name),
      ),
      ...skipped('unknown-imports', unattributed),
    ]
  },
}

/** A report states what a whole package needs, so one of its files speaks for all. */
function distinctConsumers(stack: Stack): Consumer[] {
  return stack.consumers.filter(
    (consumer) =>
      consumer.build.evidence === 'measured' ||
      consumer ===
        stack.consumers.find(
          ({ build, file }) => build === consumer.build && file.architecture === consumer.file.architecture,
        ),
  )
}

function nameOf({ build, name }: Consumer): string {
  return build.evidence === 'measured' ? name : build.name
}

/** What is wrong with a binary, as clauses that follow its name. */
export function faultClauses({ stale, lacking, imports, unreachable = [] }: OwnFault & Partial<Break>): string[] {
  const available = stale.flatMap((need) => need.providers.map(({ name }) => name))
  return [
    stale.length > 0 && `needs ${listed(stale.map(({ name }) => name))}; the release has ${listed(available)}`,
    lacking.length > 0 && `needs ${listed(lacking)}, which the release does not hold`,
    unreachable.length > 0 && `needs ${listed(unreachable)}, which the loader does not find`,
    imports.length > 0 && `imports ${counted(imports.length, 'symbol')} that no library it links to exports`,
  ].filter((clause) => clause !== false)
}

function ownFault(stack: Stack, consumer: Consumer): Observation[] {
  const fault = ownFaultOf(stack, consumer)
  const { stale, lacking, imports } = fault
  const sentences = faultClauses(fault).map((clause) => `${nameOf(consumer)} ${clause}.`)
  if (sentences.length === 0) return []
  const successor = successorOf(stack, consumer.build)
  if (successor) sentences.push(`${consumer.build.name} is a leftover that ${successor.name} replaces: remove it.`)
  const unlinked = distinct(imports.flatMap((wanted) => unlinkedProvider(stack, consumer, wanted) ?? []))
  return [
    {
      subject: subjectOf(consumer),
      message: sentences.join(' '),
      symbols: imports.map(symbolKey),
      items: [...stale.map(({ name }) => name), ...lacking],
      details: [
        ...stale.flatMap((need) =>
          need.providers.map(({ name, build }) => `Needs ${need.name}; ${build.name} ${build.version} gives ${name}`),
        ),
        ...unlinked.map(
          ({ name, build }) => `${name} of ${build.name} exports some of them, and is not among its NEEDED entries`,
        ),
      ],
      rebuild: stale.length + imports.length > 0 ? toRebuild(stack, [consumer]) : [],
      hurts: [consumer],
    },
  ]
}

/** `librccl.so.1 → libamdhip64.so.5 → libamd_comgr.so.2`, for each soname that fails. */
export function chainLines({ chain, stale, lacking, unreachable, imports }: Break): string[] {
  const ends = [...stale.map(({ name }) => name), ...lacking, ...unreachable, ...imports.slice(0, 1).map(symbolKey)]
  return ends.map((end) => [...chain.map(nameOf), end].join(' → '))
}

function inheritedFault(stack: Stack, consumer: Consumer): Observation[] {
  const breaks = breaksOf(stack, consumer).filter(({ at }) => at !== consumer)
  const [nearest] = breaks
  if (!nearest) return []
  const path = nearest.chain.slice(1).map(({ name }) => `needs ${name}`)
  const needsLeftover = breaks.some(({ chain: [, next] }) => next && successorOf(stack, next.build))
  return [
    {
      subject: subjectOf(consumer),
      message: `${nameOf(consumer)} cannot load: it ${[...path, ...faultClauses(nearest).slice(0, 1)].join(', which ')}.`,
      items: breaks.map(({ at }) => at.name),
      details: breaks.flatMap(chainLines),
      rebuild: needsLeftover ? toRebuild(stack, [consumer]) : [],
      hurts: [consumer],
      causes: breaks.map(({ at, unreachable }) => ({
        check: unreachable.length > 0 ? libraryUnreachable.id : dependencyUnresolved.id,
        subject: subjectOf(at),
      })),
    },
  ]
}
