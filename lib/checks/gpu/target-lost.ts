import { entryOf } from '../../collections'
import type { Comparison } from '../../drift/comparison'
import { gpuChanges, lostCode } from '../../drift/gpu-changes'
import type { Loss } from '../../drift/kernels/code-comparison'
import type { Sides } from '../../drift/pair'
import { isOfRocm, pairsWith } from '../../drift/pairing'
import { whyAbsent } from '../../release/absence'
import type { Consumer } from '../../release/binaries'
import { isExcluded, ownCoverage, type Coverage } from '../../release/coverage/coverage'
import { allCode, knowsOwnCode, loadedCode, targetsOf } from '../../release/gpu-code'
import { lookup } from '../../release/lookup'
import { costOfNoCode, needsNoShippedCode } from '../../release/run-time-code'
import { consumersIn } from '../../release/stack'
import { uncovered } from '../../rocm/runs-on'
import { processorOf } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type DriftCheck, type Observation } from '../check'
import type { Named } from '../wording'
import { ALL, seen } from '../seen'

type Kinds = {
  lost: Lost
  narrowed: Lost
  excused: Lost
  fallback: Lost
  'run-time': Lost & { cost: string }
  'binary-dropped': Named & { binary: string }
}

type Lost = Named & { losses: Pick<Loss, 'part' | 'targets'>[] }

const PARTS: Record<Loss['part'], string> = {
  code: ALL,
  'code of its own': 'own-code',
  'code in side files': 'side-code',
  'Tensile data': 'tensile-data',
}

function message({ name, losses }: Lost): string {
  return `${name} no longer ships ${losses.map(({ part, targets }) => `${part} for ${listed(targets)}`).join(', nor ')}.`
}

export const targetLost: DriftCheck<Kinds> = {
  id: 'target-lost',
  title: 'GPU target lost',
  severity: 'blocker',
  explanation:
    "The baseline shipped code for a processor, or for one of its xnack or sramecc modes, and now no native, generic or SPIR-V code covers it. A library that needs its own code, side files and Tensile data loses a target when one of them does. It is a warning where an alias or an exclusion in the policy accounts for it, where the runtime's fallback may still cover the GPU, or where the library holds no kernels and compiles them at run time.",
  kinds: {
    lost: {
      message,
      remedy: ({ name = 'the binary', targets = ['the target'] }) =>
        `Build ${name} for ${listed(targets)} again (\`GPU_TARGETS\` or \`AMDGPU_TARGETS\`).`,
    },
    narrowed: {
      when: 'If only a mode went',
      message: ({ name, targets }) =>
        `${name} is narrowed: it no longer ships code for ${listed(targets)}, only for the other mode.`,
      remedy: ({ name = 'the binary', targets = ['that mode'] }) =>
        `Build ${name} for ${listed(targets)} again, or for the processor with no mode, which runs in all.`,
    },
    fallback: {
      when: "If the runtime's fallback may cover the GPU",
      message,
      remedy: ({ name = 'the binary', targets = ['that GPU'] }) =>
        `Test ${name} on ${listed(targets)}, where it now relies on a fallback to a near relative's code.`,
    },
    excused: {
      when: 'If the policy accounts for the loss',
      message,
      remedy: ({ targets = ['that GPU'] }) => `Tell the users of ${listed(targets)} about the change.`,
    },
    'run-time': {
      when: 'If it compiles its kernels at run time',
      message: (finding) =>
        `${message(finding)} It compiles its kernels at run time, so that costs only ${finding.cost}.`,
      remedy: ({ name = 'the binary', targets = ['the target'] }) =>
        `Build ${name} for ${listed(targets)} again if its users need that code.`,
    },
    'binary-dropped': {
      when: 'If an application dropped a binary',
      message: ({ name, binary, targets }) =>
        `${name} no longer ships ${binary}, and nothing in its place has code for ${listed(targets)}.`,
      remedy: ({ binary = 'it', targets = ['the target'] }) =>
        `Ship ${binary} again, or build its successor for ${listed(targets)}.`,
    },
  },
  aspect: 'gpu-code',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'blocker',
  compare: (comparison) => [...lossesOfPairs(comparison), ...droppedBinaries(comparison)],
}

function lossesOfPairs(comparison: Comparison): Observation<Kinds>[] {
  const { pairs, programs, after: stack } = comparison
  return [...pairs, ...programs].flatMap((pair): Observation<Kinds> | [] => {
    const { before, after, code } = pair
    const gone = lostCode(comparison, pair)
    if (!code || gone.length === 0) return []
    const now = (target: string): Coverage => ownCoverage(stack, after, target)
    const covered = gone.filter((target) => {
      const { state, runtime } = now(target)
      return state === 'fallback' || (state === 'unknown' && runtime?.rule === 'fallback')
    })
    const isCovered = covered.length === gone.length
    const lost = isCovered ? gone : gone.filter((target) => !covered.includes(target))
    const losses = code.losses
      .map(({ part, targets }) => ({ part, targets: targets.filter((target) => lost.includes(target)) }))
      .filter(({ targets }) => targets.length > 0)
    const excuses = lost.flatMap((target) => {
      const alias = entryOf(stack.policy.aliases, processorOf(target))
      if (now(target).state === 'alias') return `${target} now runs the code for ${alias}, by the policy's alias`
      return isExcluded(stack, after, target) ? `${target} is excluded by the policy` : []
    })
    const isExcused = excuses.length === lost.length
    const alongside = gpuChanges(comparison, pair).indirect.flatMap(({ processor, runtime }) =>
      runtime ? [] : processor,
    )
    const fields = { name: after.name, losses }
    const loss = {
      subject: subjectOf(after),
      targets: lost,
      seen: losses.flatMap(({ part, targets }) => targets.map((target) => seen(target, 'lacks', PARTS[part]))),
      details: [
        ...excuses,
        ...covered.map((target) => `For ${target}: ${now(target).note}`),
        ...(alongside[0] ? [`Also lost, since they ran that code by a fallback: ${alongside.join(', ')}`] : []),
        ...code.losses.flatMap(beforeAndNow),
      ],
    }
    // No import shows whether a library still needs the side files that it had.
    if (needsNoShippedCode(after) && loadedCode(before).length === 0)
      return { ...loss, severity: 'warning', kind: 'run-time', fields: { ...fields, cost: costOfNoCode(after) } }
    if (isCovered) return { ...loss, severity: 'warning', kind: 'fallback', fields }
    return {
      ...loss,
      severity: isExcused ? 'warning' : 'blocker',
      kind: isExcused ? 'excused' : lost.every((target) => target.includes(':')) ? 'narrowed' : 'lost',
      fields,
      hurts: [after],
    }
  })
}

const consumersOfComponent = lookup(consumersIn, ({ component }) => [component])

/** An application may drop a binary while another has code for each GPU. One with a new name must have it all itself. */
function droppedBinaries(comparison: Comparison): Observation<Kinds>[] {
  const {
    oldBuilds,
    builds: [build],
    before,
    after,
  } = comparison
  const isPaired = (side: keyof Sides, binary: Consumer): boolean =>
    !pairsWith(comparison, side, binary).every(isOfRocm)
  return oldBuilds
    .flatMap((each) => consumersIn(before, each))
    .flatMap((old): Observation<Kinds> | [] => {
      if (!build || !old.isApplication || allCode(old).length === 0 || isPaired('before', old)) return []
      const kin = consumersOfComponent(after, old.component)
      const newcomers = kin.filter((each) => allCode(each).length > 0 && !isPaired('after', each))
      const heirs = newcomers.length > 0 ? newcomers : kin
      const lost = uncovered(targetsOf(allCode(old)), targetsOf(heirs.flatMap(allCode)))
      if (lost.length === 0 || !heirs.every(knowsOwnCode)) return []
      return {
        subject: { ...subjectOf(old), version: build.version },
        severity: lost.every((target) => isExcluded(after, old, target)) ? 'warning' : 'blocker',
        kind: 'binary-dropped',
        fields: { name: build.name, binary: old.name },
        targets: lost,
        seen: lost.map((target) => seen(target, 'lacks', ALL)),
        details: whyAbsent(after) === 'absent' ? [] : ['If it moved to another package, give that one too'],
        hurts: [old],
      }
    })
}

function beforeAndNow({ part, before, now }: Loss): string[] {
  if (part === 'code') return [`Before: ${before.join(', ')}`, `Now: ${now.join(', ') || 'no GPU code'}`]
  return [`Before, ${part}: ${before.join(', ')}`, `Now, ${part}: ${now.join(', ') || 'none'}`]
}
