// What a binary gets on a GPU, and why. Every check, page and command takes its answer from `ownCoverage`.
import { entryOf } from '../../collections'
import { derived, derivedPerText } from '../../memo'
import { knownComponent } from '../../rocm/components'
import { bestCode, coversAll, isUndecided } from '../../rocm/runs-on'
import { FALLBACK_GPUS } from '../../rocm/runtimes'
import { processorOf } from '../../rocm/targets'
import type { Consumer } from '../binaries'
import { allCode, damageIn, knowsOwnCode, targetsOf } from '../gpu-code'
import { loadOf } from '../loading/graph'
import { loadingOf } from '../loading/loads'
import { costOfNoCode, needsNoShippedCode } from '../run-time-code'
import type { Stack } from '../stack'
import { fallbackCodeFor } from './fallback'
import { gapsOf } from './gaps'
import { codeRefusal, explained, gpuRefusal, type RuntimeReason } from './refusals'
import { isRuntime, RUNTIME_COMPONENTS } from './runtime'

/** Worst first: a chain of libraries is as good as its first state in this list. */
export const COVERAGE_STATES = [
  'cannot-load',
  'missing',
  'unsupported',
  'excluded',
  'partial',
  'unknown',
  'alias',
  'fallback',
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
  /** Where the runtime decides the state, or adds to it. */
  runtime?: RuntimeReason
}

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

/** A library that was not ingested is left to `chainOf`. */
export function loadFailureOf(stack: Stack, member: Consumer): Coverage | null {
  const loading = loadingOf(stack, member)
  if (loading.loads !== 'no') return null
  return { state: 'cannot-load', via: loading.at === member.name ? null : loading.at, note: loading.reason }
}

export function isExcluded(stack: Stack, member: Consumer, target: string): boolean {
  const excluded = entryOf(stack.policy.exclude, member.component)
  return excluded !== undefined && coversAll(excluded, target)
}

export function compilesAtRunTime(member: Consumer): boolean {
  const linksCompiler = member.file.needed.some((name) => name.startsWith('libhiprtc.'))
  return !RUNTIME_COMPONENTS.has(member.component) && (linksCompiler || ['miopen', 'rocfft'].includes(member.component))
}

export function isShipped(state: CoverageState): boolean {
  return ['native', 'generic', 'spirv', 'run-time', 'fallback', 'alias'].includes(state)
}

/** Nothing of it runs on the GPU. */
export function isUnserved(state: CoverageState): boolean {
  return ['cannot-load', 'missing', 'unsupported', 'excluded'].includes(state)
}

export function isLackingCode(state: CoverageState): boolean {
  return isUnserved(state) || state === 'partial'
}

/**
 * What a binary's own code gives it on a GPU, with the runtime that it loads and whatever else it needs. A full target ID
 * such as `gfx90a:xnack+` asks for that mode.
 */
export const ownCoverage = derivedPerText((stack: Stack, member: Consumer, target): Coverage => {
  const own = runCoverage(stack, member, target)
  const processor = processorOf(target)
  const alias = entryOf(stack.policy.aliases, processor)
  const lacksCode = own.state === 'missing' && !bestCode(codeOf(stack, member).targets, processor)
  if (!alias || !(lacksCode || own.state === 'unsupported' || own.runtime?.basis === 'unknown')) return own
  const { state, note, runtime } = runCoverage(stack, member, alias)
  const aliased = `By the policy's alias, it runs the code for ${alias}.`
  if (state === 'partial' || state === 'unsupported')
    return { state, via: null, note: `${aliased} ${note}`, ...(runtime && { runtime }) }
  return isShipped(state) ? { state: 'alias', via: null, note: aliased } : own
})

function runCoverage(stack: Stack, member: Consumer, target: string): Coverage {
  const shipped = shippedCoverage(stack, member, target)
  if (shipped.state === 'host-only' || shipped.state === 'excluded') return shipped
  const processor = processorOf(target)
  const isMissing = shipped.state === 'missing'
  const unknownGpu = gpuRefusal(stack, member, processor)
  if (unknownGpu) return { ...shipped, ...unknownGpu, state: isMissing ? 'missing' : 'unsupported' }
  if (isMissing) return fallbackCoverage(stack, member, target) ?? shipped
  const refusal = codeRefusal(stack, member, processor)
  if (!refusal) return shipped
  const other = refusal.isPassedOver ? fallbackCoverage(stack, member, target) : null
  if (other && other.state !== 'missing') return other
  const { note, runtime } = refusal
  return { state: runtime.basis === 'unknown' ? 'unknown' : 'unsupported', via: null, note, runtime }
}

/** Null where it holds no code that a fallback could take, or the release does not hold its HIP. */
function fallbackCoverage(stack: Stack, member: Consumer, target: string): Coverage | null {
  const processor = processorOf(target)
  const { relatives, fallback } = fallbackCodeFor(stack, member, processor)
  const usable = relatives
    .filter((relative) => !codeRefusal(stack, member, relative))
    .map((relative) => ({ relative, ...shippedCoverage(stack, member, target.replace(processor, relative)) }))
  const best = usable.find(({ state }) => state === 'native') ?? usable.find(({ state }) => state === 'partial')
  if (!best || !fallback) return null
  const { library, value } = fallback
  const isWhole = best.state === 'native'
  const [state, text]: [CoverageState, string] = value
    ? [
        isWhole ? 'fallback' : 'partial',
        `${best.note ?? ''} The fallback in ${library} runs the code for ${best.relative}.`,
      ]
    : value === null && isWhole
      ? ['unknown', `A fallback in ${library} may run the code for ${best.relative}.`]
      : ['missing', `${library} has no fallback that would run the code for ${best.relative}.`]
  return value === null && !isWhole ? null : { state, via: null, ...explained('fallback', fallback, text.trim()) }
}

/** The GPUs that some of the binaries serve only by a fallback. */
export function fallbackGpus(stack: Stack, binaries: Consumer[]): string[] {
  const holders = binaries.filter((each) => allCode(each).length > 0)
  return FALLBACK_GPUS.filter((gpu) => holders.some((each) => ownCoverage(stack, each, gpu).state === 'fallback'))
}

/** By its files alone. */
function shippedCoverage(stack: Stack, member: Consumer, target: string): Coverage {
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
  return own('missing')
}

function whyUnknown(member: Consumer): string {
  if (member.file.kpack) return 'Its GPU code is in kpack files that the release does not hold.'
  if (member.build.evidence === 'measured') return 'Its GPU code is in a form that is not read.'
  const declared = member.build.manifest.declaredTargets
  return `A report does not show a library's GPU code.${declared.length > 0 ? ` The manifest declares ${declared.join(', ')}.` : ''}`
}

/** The coverage of a library and of each that it needs, itself first. A ROCm library that is not there counts as unknown. */
export function chainCoverage(stack: Stack, member: Consumer, target: string): Coverage[] {
  const { needed, absent } = chainOf(stack, member)
  const chain = [
    ownCoverage(stack, member, target),
    ...needed.map((each) => ({ ...ownCoverage(stack, each, target), via: each.name })),
    ...absent.map(({ name }): Coverage => ({ state: 'unknown', via: name, note: `${name} is not in this release.` })),
  ]
  const failure = chain.some(({ state }) => state !== 'host-only') && loadFailureOf(stack, member)
  return failure ? [...chain, failure] : chain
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
