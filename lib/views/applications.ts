import { distinct, sortedDistinct } from '../collections'
import type { Selection } from '../db/selection'
import { loadStack } from '../db/stacks'
import type { Store } from '../db/store'
import { derived } from '../memo'
import { applicationBuilds, applicationCoverage, applicationGaps, chainStarts } from '../release/applications'
import type { ApplicationCoverage, ApplicationGap } from '../release/applications'
import type { AttributedBuild } from '../release/attribution'
import { isMember } from '../release/binaries'
import { fallbackGpus, isShipped, loadFailureOf, type CoverageState } from '../release/coverage/coverage'
import { allCode, targetsOf } from '../release/gpu-code'
import { loadOf } from '../release/loading/graph'
import { isRocmLibrary } from '../release/loading/origins'
import { sourceOf } from '../release/rebuild-order'
import { consumersIn, type Stack } from '../release/stack'
import type { Application, ApplicationCell, Applications } from '../resources'
import { gpuOf, isKnownGpu } from '../rocm/gpus'
import { overrideAdvice, overrideFor } from '../rocm/gpus/override'
import { processorsIn } from '../rocm/runs-on'
import { processorOf } from '../rocm/targets'
import { judgeSelection } from '../use-cases/verdict-log'
import type { JudgedFinding } from '../verdict/verdict'
import { listed } from '../words'
import { freshnessOf, snapshotJson } from './releases'

export const ANSWERS: Partial<Record<CoverageState, ApplicationCell['answer']>> = {
  'cannot-load': 'cannot-load',
  missing: 'no',
  unsupported: 'no',
  excluded: 'no',
  partial: 'partly',
  unknown: 'unknown',
  'host-only': 'host-only',
}

/** Such as `its program fblock and librocblas.so.4`. Many programs are counted, so that they hide no library. */
function namesOf(gaps: ApplicationGap[], its: 'its' | 'Its', build?: AttributedBuild): string {
  const programs = gaps.filter((gap) => gap.isProgram && gap.package === build?.name)
  const others = distinct(gaps.flatMap((gap) => (programs.includes(gap) ? [] : gap.name)))
  const own = programs[1] ? `${programs.length} of its programs` : programs.map(({ name }) => `${its} program ${name}`)
  return listed([own, others].flat(), 3)
}

/** Without `gaps`, it names the end of the one chain that decides. */
export function summaryOf(
  { state, chain, note, gaps = [] }: ApplicationCoverage & { gaps?: ApplicationGap[] },
  target: string,
  build?: AttributedBuild,
): string {
  const lacking = gaps.filter((gap) => gap.state === 'missing' || gap.state === 'excluded')
  const answer = ANSWERS[state]
  if (note && (state === 'unsupported' || state === 'cannot-load')) return note
  if (state === 'fallback') return `Its whole chain has code that runs on ${target}. ${note}`
  if (answer === 'no')
    return `${namesOf(lacking, 'Its', build) || chain.at(-1)} ${lacking[1] ? 'ship' : 'ships'} no code for ${target}.`
  if (answer === 'partly')
    return `Its chain covers ${target} only in part, because of ${namesOf(gaps, 'its', build) || chain.at(-1)}.`
  if (answer === 'unknown') return note ?? 'Its GPU code is not known.'
  if (answer === 'host-only') return 'Nothing on its chain ships GPU code. It may still compile some at run time.'
  return `Its whole chain ships code for ${target}.`
}

function cellOf(stack: Stack, build: AttributedBuild, target: string, failure: string | undefined): ApplicationCell {
  const coverage = applicationCoverage(stack, build, target)
  const cell = { target, ...coverage, gaps: applicationGaps(stack, build, target), override: null }
  if (failure) return { ...cell, answer: 'cannot-load', summary: failure }
  const answer = ANSWERS[coverage.state] ?? 'yes'
  const isShippedFor = (processor: string): boolean => isShipped(applicationCoverage(stack, build, processor).state)
  const override = answer === 'no' ? overrideFor(target, isShippedFor) : null
  if (answer === 'no' && !isKnownGpu(target))
    return { ...cell, gaps: [], state: 'unknown', answer: 'unknown', summary: `${target} is not a known GPU.` }
  return {
    ...cell,
    answer,
    summary: summaryOf(cell, target, build),
    override: override && { ...override, advice: overrideAdvice(target, override) },
  }
}

/** What holds of an application on every GPU. */
const traitsOf = derived((stack: Stack, build: AttributedBuild) => {
  const starts = chainStarts(stack, build)
  // A waiver lets the release ship, and does not make the application load.
  const [failure] = [...starts, ...consumersIn(stack, build)].flatMap((each) => loadFailureOf(stack, each)?.note ?? [])
  const loaded = distinct(
    starts.flatMap((start) => [...(isMember(start) ? [start] : []), ...loadOf(stack, start).libraries]),
  )
  return {
    failure,
    uses: sortedDistinct(loaded.flatMap((library) => (isRocmLibrary(stack, library) ? library.name : []))),
    hasGpuCode: starts.some((start) => start.build === build && allCode(start).length > 0),
  }
})

function rowOf(stack: Stack, build: AttributedBuild, targets: string[], all: JudgedFinding[]): Application {
  const { failure, uses, hasGpuCode } = traitsOf(stack, build)
  const findings = all.filter(
    (finding) =>
      finding.severity !== 'info' && (finding.package === build.name || finding.applications.includes(build.name)),
  )
  return {
    package: build.name,
    version: build.version,
    architecture: build.architecture,
    source: sourceOf(build),
    summary: build.manifest.summary,
    role: build.role,
    uses,
    loads: !failure,
    hasGpuCode,
    findings: findings.map(({ id, check, severity, message, waiver }) => ({
      id,
      check,
      severity,
      message,
      waived: !!waiver,
    })),
    cells: targets.map((target) => cellOf(stack, build, target, failure)),
  }
}

export function applicationsIn(
  stack: Stack,
  findings: JudgedFinding[],
  target?: string,
  included: string[] = [],
): Pick<Applications, 'targets' | 'rows'> {
  const shipped = targetsOf(stack.consumers.flatMap(allCode))
  const promised = processorsIn(stack.policy.targets)
  const targets = target
    ? [target]
    : processorsIn([
        ...shipped,
        ...promised,
        ...included,
        ...fallbackGpus(stack, stack.consumers),
        ...Object.keys(stack.policy.aliases),
      ])
  const rows = applicationBuilds(stack).map((build) => rowOf(stack, build, targets, findings))
  const isSilent = ({ cells }: Application): number =>
    Number(cells.every(({ answer }) => answer === 'host-only' || answer === 'unknown'))
  return {
    targets: targets.map((each) => ({ ...gpuOf(each), promised: promised.includes(processorOf(each)) })),
    rows: rows.sort((a, b) => isSilent(a) - isSilent(b)),
  }
}

export async function applicationsOf(
  store: Store,
  selection: Selection,
  { target, include }: { target?: string | undefined; include?: string | undefined },
): Promise<Applications> {
  const { release, snapshot, baseline } = selection
  const [stack, { findings, notChecked }] = await Promise.all([
    loadStack(store.db, snapshot),
    judgeSelection(store, selection),
  ])
  return {
    snapshot: snapshotJson(snapshot),
    baseline: baseline && snapshotJson(baseline),
    freshness: await freshnessOf(store.db, release),
    ...applicationsIn(stack, findings, target, include ? [include] : []),
    notChecked: notChecked
      .filter(({ what }) => what === 'unreadable' || what === 'oversized')
      .map(({ message, items }) =>
        items.every((item) => message.includes(item)) ? message : `${message} (${items.join(', ')})`,
      ),
  }
}
