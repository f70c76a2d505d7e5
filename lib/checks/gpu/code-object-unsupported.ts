import { entryOf } from '../../collections'
import type { AttributedBuild } from '../../release/attribution'
import type { Consumer } from '../../release/binaries'
import { isExcluded } from '../../release/coverage/coverage'
import { CODE_FORMS, supportFor, type CodeForm, type Support } from '../../release/coverage/runtime-support'
import { allCode, targetsOf } from '../../release/gpu-code'
import { consumersIn, type Stack } from '../../release/stack'
import { bestCode, processorsIn } from '../../rocm/runs-on'
import { SPIRV } from '../../rocm/targets'
import { subjectOf, type Observation, type StateCheck } from '../check'
import { defectsOf, type DefectFields } from '../defects'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

interface Demand {
  consumer: Consumer
  form: CodeForm
  targets: string[]
  support: Support
}

type Kinds = {
  'damaged-gpu-code': DefectFields
  'too-new': Named & { form: string; runtime: string; refusedBefore: string; version: string }
}

/** How to build without each of the `CODE_FORMS`. */
const AVOIDED_BY: Record<string, string> = {
  'code object v6': 'with `-mcode-object-version=5`',
  'a code object version above 6': 'with `-mcode-object-version=5`',
  'compressed bundles': 'without `--offload-compress`',
  'compressed bundles of version 1': 'without `--offload-compress`',
  'compressed bundles of version 3': 'with `COMPRESSED_BUNDLE_FORMAT_VERSION=2`',
  'generic targets': 'for each processor by name, in place of generic targets',
  'SPIR-V': 'for each processor by name, in place of SPIR-V',
}

export const codeObjectUnsupported: StateCheck<Kinds> = {
  id: 'code-object-unsupported',
  title: 'GPU code cannot be loaded',
  severity: 'blocker',
  explanation:
    'GPU code is damaged, or newer than the runtime of the release reads. ROCr reads code object v6 from ROCm 6.3, and HIP reads compressed bundles from 6.2. Before 6.4, HIP reads no generic code, no SPIR-V and no compressed bundle of version 3. It is a warning where generic code or SPIR-V is only a fallback beside native code.',
  kinds: {
    'damaged-gpu-code': {
      when: 'For damage',
      message: ({ name, cause }) => `The GPU code in ${name} is damaged: ${cause}.`,
      remedy: ({ name = 'the file' }) =>
        `Build ${name} again, and keep \`strip\` and similar tools away from its GPU code.`,
      owner: (source) => ({ remedy: `Reinstall ${source}.` }),
    },
    'too-new': {
      when: 'For code that is too new',
      message: ({ name, form, runtime, refusedBefore, version }) =>
        `${name} uses ${form}, which ${runtime} does not read before ROCm ${refusedBefore}. The runtime is at ${version}.`,
      remedy: ({ name = 'the binary', form = '' }) =>
        `Build ${name} ${entryOf(AVOIDED_BY, form) ?? 'in a form that the runtime reads'}.`,
      owner: (source) => ({ remedy: `Reinstall ${source}, from the same release of ROCm as the runtime.` }),
    },
  },
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#elf-code-object',
  onApplications: 'blocker',
  inspect: (stack, build) => [
    ...defectsOf(stack, build, 'damaged-gpu-code'),
    ...demands(stack, build).flatMap((demand): Observation<Kinds>[] => {
      const { consumer, form, targets, support } = demand
      if (support.state !== 'refused') return []
      const isFallback = form.isPassedOver && !targets.some((target) => isReliedOn(stack, consumer, target))
      return [
        {
          subject: subjectOf(consumer),
          severity: isFallback ? 'warning' : 'blocker',
          kind: 'too-new',
          fields: {
            name: consumer.name,
            form: form.what,
            runtime: form.runtime,
            refusedBefore: form.refusedBefore,
            version: support.version,
          },
          targets,
          hurts: [consumer],
          items: [form.what],
          details: [...(isFallback ? ['Its native code still loads'] : []), `See ${form.reference}`],
        },
      ]
    }),
  ],
  notChecked: (stack, build) => {
    const all = demands(stack, build)
    const names = (state: Support['state'], form: CodeForm): string[] =>
      all.flatMap((each) => (each.support.state === state && each.form === form ? each.consumer.name : []))
    return CODE_FORMS.flatMap((form) => [
      ...skipped('unknown-runtime', names('unknown', form), { runtime: form.runtime }),
      ...skipped('undecided-runtime', names('unsettled', form), { runtime: form.runtime, form: form.what }),
    ])
  },
}

function demands(stack: Stack, build: AttributedBuild): Demand[] {
  return consumersIn(stack, build).flatMap((consumer) =>
    CODE_FORMS.flatMap((form) => {
      const targets = targetsOf(allCode(consumer).filter(form.isUsedBy))
      return targets.length > 0 ? { consumer, form, targets, support: supportFor(stack, consumer, form) } : []
    }),
  )
}

/** Generic code or SPIR-V is relied on where none of its processors has native code, or a promised one has none. */
function isReliedOn(stack: Stack, consumer: Consumer, target: string): boolean {
  const held = targetsOf(allCode(consumer))
  const isNative = (processor: string): boolean => bestCode(held, processor) === 'native'
  const promised = processorsIn([...stack.policy.targets, ...consumer.build.manifest.declaredTargets]).filter(
    (processor) => bestCode([target], processor) && !isExcluded(stack, consumer, processor),
  )
  return !processorsIn(target === SPIRV ? held : [target]).some(isNative) || !promised.every(isNative)
}
