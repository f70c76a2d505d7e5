import { entryOf } from '../../collections'
import { derived, derivedPerText } from '../../memo'
import { knownComponent } from '../../rocm/components'
import { bestCode, coversAll, isUndecided } from '../../rocm/runs-on'
import { processorOf } from '../../rocm/targets'
import type { Consumer } from '../binaries'
import { allCode, damageIn, knowsOwnCode, targetsOf } from '../gpu-code'
import { loadOf } from '../loading/graph'
import { costOfNoCode, needsNoShippedCode } from '../run-time-code'
import type { Stack } from '../stack'
import { gapsOf } from './gaps'

/** Worst first: a chain of libraries is as good as its first state in this list. */
export const COVERAGE_STATES = [
  'missing',
  'excluded',
  'partial',
  'unknown',
  'alias',
  'run-time',
  'spirv',
  'generic',
  'native',
  'host-only',
] as const
export type CoverageState = (typeof COVERAGE_STATES)[number]

export interface Coverage {
  state: CoverageState
  /** The needed library that decides the state, where it is not the library itself. */
  via: string | null
  note: string | null
}

/** These build or load GPU code on demand, so their absence hides nothing about a target. */
const RUNTIME_COMPONENTS = new Set(
  'hip rocr-runtime comgr hsakmt rocm-smi amdsmi rocm-core roctracer rocprofiler-register rocprofiler-sdk aqlprofile'.split(
    ' ',
  ),
)

/** What a library's own coverage rests on, which is the same for every processor of a matrix. */
const codeOf = derived((stack: Stack, member: Consumer) => ({
  targets: targetsOf(allCode(member)),
  gaps: gapsOf(stack, member),
  isDamaged: Object.values(damageIn(member)).includes(true),
}))

/** The libraries that may hold GPU code on its chain, and the names of those that the release lacks. */
const chainOf = derived((stack: Stack, member: Consumer) => {
  const { libraries, edges } = loadOf(stack, member)
  const absent = edges
    .filter(({ kind, status }) => kind === 'linked' && (status === 'not-ingested' || status === 'other-version'))
    .filter(({ asker }) => asker === member || !isRuntime(asker))
    .filter(({ name }) => !RUNTIME_COMPONENTS.has(knownComponent(name, stack.componentNames) ?? ''))
  return { needed: libraries.filter((each) => !isRuntime(each)), absent }
})

export function isExcluded(stack: Stack, member: Consumer, target: string): boolean {
  const excluded = entryOf(stack.policy.exclude, member.component)
  return excluded !== undefined && coversAll(excluded, target)
}

/** The processor whose code the distro's patches run instead, if the targets hold that code. */
export function aliasIn(stack: Stack, targets: string[], processor: string): string | null {
  const alias = entryOf(stack.policy.aliases, processor)
  return alias && bestCode(targets, alias) ? alias : null
}

export function compilesAtRunTime(member: Consumer): boolean {
  const linksCompiler = member.file.needed.some((name) => name.startsWith('libhiprtc.'))
  return !RUNTIME_COMPONENTS.has(member.component) && (linksCompiler || ['miopen', 'rocfft'].includes(member.component))
}

export function isShipped(state: CoverageState): boolean {
  return ['native', 'generic', 'spirv', 'run-time', 'alias'].includes(state)
}

export function isLackingCode(state: CoverageState): boolean {
  return ['missing', 'excluded', 'partial'].includes(state)
}

/** Coverage by a binary's own files, whatever it needs. A full target ID such as `gfx90a:xnack+` asks for that mode. */
export const ownCoverage = derivedPerText((stack: Stack, member: Consumer, target): Coverage => {
  const processor = processorOf(target)
  const own = (state: CoverageState, note: string | null = null): Coverage => ({ state, via: null, note })
  const { targets, gaps: allGaps, isDamaged } = codeOf(stack, member)
  const kind = bestCode(targets, processor)
  if (!kind && isDamaged) return own('unknown', 'Some of its GPU code is damaged and could not be read.')
  if (targets.length === 0 && knowsOwnCode(member)) return own('host-only')
  if (needsNoShippedCode(member) && !(kind && (target === processor || coversAll(targets, target))))
    return own('run-time', `It compiles its kernels at run time. Shipped code is only for ${costOfNoCode(member)}.`)
  if (targets.length === 0) return own('unknown', whyUnknown(member))

  const gaps = allGaps.filter((gap) => processorOf(gap.target) === processor)
  // A gap counts here whenever `target-partial` reports it, as a blocker or as a warning.
  const isWhole =
    kind !== null &&
    !gaps.some((gap) => (gap.fatal && gap.target === processor) || !isExcluded(stack, member, gap.target))
  if (!isWhole && isExcluded(stack, member, processor)) return own('excluded', 'The policy excludes this target.')
  const note = gaps.length > 0 ? gaps.map(({ target, reason }) => `For ${target}, ${reason}.`).join(' ') : null
  if (kind && target !== processor && !coversAll(targets, target))
    return own('missing', `It has code only for other modes of ${processor}.`)
  if (kind) return own(isWhole && !isDamaged ? kind : 'partial', isDamaged ? 'Some of its GPU code is damaged.' : note)
  if (isUndecided(targets, processor)) return own('unknown', 'It is not known whether its code runs on this processor.')
  const alias = aliasIn(stack, targets, processor)
  return alias ? own('alias', `The distro's patches run the code for ${alias}.`) : own('missing')
})

function whyUnknown(member: Consumer): string {
  if (member.file.kpack) return 'Its GPU code is in kpack files that the release does not hold.'
  if (member.build.evidence === 'measured') return 'Its GPU code is in a form that is not read.'
  const declared = member.build.manifest.declaredTargets
  return `A report does not show a library's GPU code.${declared.length > 0 ? ` The manifest declares ${declared.join(', ')}.` : ''}`
}

/** The coverage of a library and of each that it needs, itself first. A ROCm library that is not there counts as unknown. */
export function chainCoverage(stack: Stack, member: Consumer, target: string): Coverage[] {
  const { needed, absent } = chainOf(stack, member)
  return [
    ownCoverage(stack, member, target),
    ...needed.map((each) => ({ ...ownCoverage(stack, each, target), via: each.name })),
    ...absent.map(({ name }): Coverage => ({ state: 'unknown', via: name, note: `${name} is not in this release.` })),
  ]
}

export function worstCoverage<T extends { state: CoverageState }>(coverages: T[]): T | undefined {
  return coverages.toSorted((a, b) => COVERAGE_STATES.indexOf(a.state) - COVERAGE_STATES.indexOf(b.state))[0]
}

/** A library with no known GPU code of its own inherits from what it needs. */
export function coverageOf(stack: Stack, member: Consumer, processor: string): Coverage {
  const own = ownCoverage(stack, member, processor)
  const inherits = own.state === 'host-only' || own.state === 'unknown'
  return inherits ? (worstCoverage(chainCoverage(stack, member, processor)) ?? own) : own
}

export function isRuntime(member: Consumer): boolean {
  return RUNTIME_COMPONENTS.has(member.component) && allCode(member).length === 0
}
