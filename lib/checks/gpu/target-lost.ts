import type { Comparison } from '../../drift/comparison'
import type { Loss } from '../../drift/kernels/code-comparison'
import type { Sides } from '../../drift/pair'
import { isOfRocm, pairsWith } from '../../drift/pairing'
import { whyAbsent } from '../../release/absence'
import type { Consumer } from '../../release/binaries'
import { aliasIn, isExcluded } from '../../release/coverage/coverage'
import { allCode, knowsOwnCode, loadedCode, targetsOf } from '../../release/gpu-code'
import { lookup } from '../../release/lookup'
import { costOfNoCode, needsNoShippedCode } from '../../release/run-time-code'
import { consumersIn } from '../../release/stack'
import { bestCode, uncovered } from '../../rocm/runs-on'
import { processorOf } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type DriftCheck, type Observation } from '../check'
import type { Named } from '../wording'
import { ALL, seen } from '../seen'

type Kinds = {
  lost: Narrowed
  excused: Narrowed
  'run-time': Narrowed & { cost: string }
  'binary-dropped': Named & { binary: string }
}

type Narrowed = Named & { losses: Pick<Loss, 'part' | 'targets'>[] }

const PARTS: Record<Loss['part'], string> = {
  code: ALL,
  'code of its own': 'own-code',
  'code in side files': 'side-code',
  'Tensile data': 'tensile-data',
}

function message({ name, losses }: Narrowed): string {
  return `${name} no longer ships ${losses.map(({ part, targets }) => `${part} for ${listed(targets)}`).join(', nor ')}.`
}

export const targetLost: DriftCheck<Kinds> = {
  id: 'target-lost',
  title: 'GPU target lost',
  severity: 'blocker',
  explanation:
    'The baseline shipped code for a processor, or for one of its xnack or sramecc modes, and now no native, generic or SPIR-V code covers it. A library that needs its own code, side files and Tensile data loses a target when one of them does. It is a warning where an alias or an exclusion in the policy accounts for it, or where the library holds no kernels and compiles them at run time.',
  kinds: {
    lost: {
      message,
      remedy: ({ name = 'the binary', targets = ['the target'] }) =>
        `Build ${name} for ${listed(targets)} again (\`GPU_TARGETS\` or \`AMDGPU_TARGETS\`).`,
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
  compare: (comparison) => [...narrowedBinaries(comparison), ...droppedBinaries(comparison)],
}

function narrowedBinaries({ pairs, programs, after: stack }: Comparison): Observation<Kinds>[] {
  return [...pairs, ...programs].flatMap(({ before, after, code }): Observation<Kinds> | [] => {
    if (!code || code.lost.length === 0) return []
    const now = targetsOf(code.after)
    const excuse = (target: string): string | null => {
      const processor = processorOf(target)
      const alias = bestCode(now, processor) ? null : aliasIn(stack, now, processor)
      if (alias) return `${target} now runs the code for ${alias}, by the policy's alias`
      return isExcluded(stack, after, target) ? `${target} is excluded by the policy` : null
    }
    const excuses = code.lost.flatMap((target) => excuse(target) ?? [])
    const isExcused = excuses.length === code.lost.length
    const fields = { name: after.name, losses: code.losses.map(({ part, targets }) => ({ part, targets })) }
    const loss = {
      subject: subjectOf(after),
      targets: code.lost,
      seen: code.losses.flatMap(({ part, targets }) => targets.map((target) => seen(target, 'lacks', PARTS[part]))),
      details: [...excuses, ...code.losses.flatMap(beforeAndNow)],
    }
    // No import shows whether a library still needs the side files that it had.
    if (needsNoShippedCode(after) && loadedCode(before).length === 0)
      return { ...loss, severity: 'warning', kind: 'run-time', fields: { ...fields, cost: costOfNoCode(after) } }
    return {
      ...loss,
      severity: isExcused ? 'warning' : 'blocker',
      kind: isExcused ? 'excused' : 'lost',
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
