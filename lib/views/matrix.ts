import { compareText } from '../collections'
import type { Selection } from '../db/selection'
import { loadStack } from '../db/stacks'
import type { Db } from '../db/store'
import { compare, type Comparison } from '../drift/comparison'
import { libraryKey } from '../drift/drift'
import { gpuChanges, type GpuChanges } from '../drift/gpu-changes'
import type { Pair } from '../drift/pair'
import type { TargetCode } from '../facts'
import type { Member } from '../release/binaries'
import {
  compilesAtRunTime,
  coverageOf,
  fallbackGpus,
  isLackingCode,
  isShipped,
  type Coverage,
} from '../release/coverage/coverage'
import { allCode, codeObjectVersionsOf, loadedCode, ownCode, targetsOf } from '../release/gpu-code'
import type { Stack } from '../release/stack'
import type { Matrix, MatrixCell } from '../resources'
import { gpuOf } from '../rocm/gpus'
import { bestCode, processorsIn } from '../rocm/runs-on'
import { processorOf, sortedTargets, SPIRV } from '../rocm/targets'
import { freshnessOf, snapshotJson } from './releases'

export interface LibraryFilter {
  component?: string | undefined
  target?: string | undefined
}

export function libraryIdentity(member: Member): Omit<Matrix['rows'][number], 'cells' | 'hasGpuCode'> {
  const { name, version, evidence } = member.build
  return {
    key: libraryKey(member),
    library: member.name,
    component: member.component,
    package: name,
    version,
    architecture: member.file.architecture,
    evidence,
    compilesAtRunTime: compilesAtRunTime(member),
  }
}

function inheritedChange(before: Coverage | null, now: Coverage): MatrixCell['inheritedChange'] {
  if (!before || !now.via) return null
  if (isShipped(before.state) && isLackingCode(now.state)) return 'lost'
  return isLackingCode(before.state) && isShipped(now.state) ? 'gained' : null
}

function removedIn({ removed, after }: Comparison, { component, target }: LibraryFilter): Matrix['removed'] {
  const hasSuccessor = ({ stem, file }: Member): boolean =>
    after.members.some((each) => each.stem === stem && each.file.architecture === file.architecture)
  return removed
    .filter((member) => (!component || member.component === component) && !hasSuccessor(member))
    .map((member) => ({
      ...libraryIdentity(member),
      targets: processorsIn(targetsOf(allCode(member))).filter(
        (each) => !target || processorsIn([target]).includes(each),
      ),
    }))
}

function cellOf(
  stack: Stack,
  member: Member,
  processor: string,
  baseline: { stack: Stack; pair: Pair | undefined; changes: GpuChanges | undefined } | null,
): MatrixCell {
  const runs = (code: TargetCode[]): TargetCode[] => code.filter(({ target }) => bestCode([target], processor))
  const most = (code: TargetCode[]): number => Math.max(0, ...runs(code).map(({ kernels }) => kernels.count))
  const narrowed = baseline?.changes?.narrowed.filter((mode) => processorOf(mode) === processor) ?? []
  const usable = runs(allCode(member))
  const code = baseline?.pair?.code
  const isNew = code && !bestCode(targetsOf(code.before), processor) && baseline.changes?.gained.includes(processor)
  const coverage = coverageOf(stack, member, processor)
  const before = baseline?.pair ? coverageOf(baseline.stack, baseline.pair.before, processor) : null
  return {
    target: processor,
    ...coverage,
    targets: targetsOf(usable),
    kernels: most(ownCode(member)) + most(loadedCode(member)),
    codeObjectVersions: codeObjectVersionsOf(usable),
    change: baseline?.changes?.lost.includes(processor) ? 'lost' : narrowed[0] ? 'narrowed' : isNew ? 'gained' : null,
    narrowed,
    inheritedChange: inheritedChange(before, coverage),
    before: before?.state ?? null,
  }
}

export async function matrixOf(
  db: Db,
  { release, snapshot, baseline }: Selection,
  filter: LibraryFilter,
): Promise<Matrix> {
  const [stack, before] = await Promise.all([loadStack(db, snapshot), baseline && loadStack(db, baseline)])
  const comparison = before && compare(before, stack)
  const pairs = comparison?.pairs ?? []
  const members = stack.members.filter(({ component }) => !filter.component || component === filter.component)
  const predecessors = pairs.filter(({ after }) => members.includes(after)).map((pair) => pair.before)
  const shipped = targetsOf([...members, ...predecessors].flatMap(allCode))
  const promised = processorsIn(stack.policy.targets)
  const processors = filter.target
    ? processorsIn([filter.target])
    : sortedTargets([
        ...processorsIn(shipped),
        ...promised,
        ...fallbackGpus(stack, members),
        ...(before ? fallbackGpus(before, predecessors) : []),
        ...Object.keys(stack.policy.aliases),
        ...shipped.filter((target) => target === SPIRV),
      ])
  const rows = members.map((member) => {
    const pair = pairs.find(({ after }) => after === member)
    const against = before && { stack: before, pair, changes: pair && gpuChanges({ before, after: stack }, pair) }
    const cells = processors.map((processor) => cellOf(stack, member, processor, against))
    return { ...libraryIdentity(member), hasGpuCode: allCode(member).length > 0, cells }
  })
  return {
    snapshot: snapshotJson(snapshot),
    baseline: baseline && snapshotJson(baseline),
    freshness: await freshnessOf(db, release),
    targets: processors.map((processor) => ({ ...gpuOf(processor), promised: promised.includes(processor) })),
    rows: rows.sort(
      (a, b) =>
        Number(b.hasGpuCode) - Number(a.hasGpuCode) ||
        compareText(a.component, b.component) ||
        compareText(a.key, b.key),
    ),
    removed: comparison ? removedIn(comparison, filter) : [],
  }
}
