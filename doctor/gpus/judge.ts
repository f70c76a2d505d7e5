import { distinct } from '@/lib/collections'
import type { GpuReport, Problem } from '@/lib/output/doctor'
import { overrideNote } from '@/lib/rocm/gpus/rocminfo'
import { listed } from '@/lib/words'
import type { Environment } from '../places'
import { isIntegrated, type Device } from './device'
import { fallbackNotes, refusalOf } from './refused'
import { remedyFor } from './remedy'
import { isOtherFamily, isRelative, judge, works, type Chain, type Judged } from './state'

export function judgeDevices(
  devices: Device[],
  chain: Chain,
  env: Environment,
): { gpus: GpuReport[]; problems: Problem[]; notChecked: string[] } {
  const judged = devices.flatMap((device) =>
    device.target && !device.isHidden ? judge(device, device.target, chain, env) : [],
  )
  const gpus = devices.map((device): GpuReport => {
    const { runsAs = null, support } = judged.find((each) => each.device === device) ?? {}
    const answer = device.isHidden
      ? 'hidden'
      : support?.libraries.length === 0
        ? 'not-needed'
        : (support?.answer ?? 'unknown')
    const libraries = (support?.libraries ?? []).map(({ key, library, state, via }) => ({
      name: library,
      path: chain.pathOf(key),
      state,
      via,
    }))
    const note = device.target && device.override ? overrideNote([device.target], device.override) : null
    const fallbacks = support ? fallbackNotes(support) : []
    return { target: device.target, name: device.name, runsAs, note, answer, libraries, fallbacks }
  })
  const cardsFirst = judged.toSorted((a, b) => Number(isIntegrated(a.device)) - Number(isIntegrated(b.device)))
  const problems = cardsFirst.flatMap((gpu) => problemOf(gpu, judged, chain) ?? [])
  const unknown = judged.flatMap(({ support }) => support.libraries.filter(({ own }) => own === 'unknown'))
  return {
    gpus,
    // Cards of one kind have one problem between them.
    problems: problems.filter((problem) => problems.find(({ message }) => message === problem.message) === problem),
    notChecked: distinct([
      ...devices.flatMap(({ target, name }) =>
        target ? [] : `Code for ${name}, whose target is not known. Name it with --gpu.`,
      ),
      ...unknown.map(({ library, note }) => `The GPU code of ${library}. ${note ?? ''}`.trim()),
    ]),
  }
}

function problemOf(gpu: Judged, all: Judged[], chain: Chain): Problem | null {
  const { device, target, variable, setting, runsAs, support } = gpu
  const override = (severity: Problem['severity'], message: string, remedy: string): Problem => ({
    check: 'gfx-override',
    severity,
    message,
    details: [],
    remedy,
  })
  if (runsAs === null)
    return override(
      'fault',
      `${setting} is no version of a GPU, so ROCm does not start.`,
      `Unset ${variable}, or write it as three numbers, such as 10.3.0.`,
    )
  if (gpu.isMistaken)
    return override(
      'fault',
      `${setting} makes ${device.name} run the code for ${runsAs}, which has another instruction set.`,
      remedyFor(gpu, all, chain),
    )
  const refusal = refusalOf(gpu, chain)
  if (refusal) return refusal
  // What does not load, or is refused on every GPU, is a problem of its own.
  const gaps = support.gaps.filter(({ state }) => state !== 'cannot-load' && state !== 'unsupported')
  if (gaps.length > 0) {
    const names = distinct(gaps.map(({ library }) => library))
    const partly = gaps.every(({ state }) => state === 'partial') ? 'only part of the' : 'no'
    const whom = variable ? `${runsAs}, which ${setting} asks for on ${device.name}` : device.name
    const fine = all.filter(works).map((each) => each.device.name)
    return {
      check: 'target-gap',
      severity: 'gap',
      message: `${listed(names)} ${names.length > 1 ? 'have' : 'has'} ${partly} code for ${whom}.`,
      details: [
        ...gaps.map(({ library, note, affects }) =>
          [
            `${library} has code for ${chain.targetsOf(library, runsAs).join(' ')}.`,
            note,
            affects.length > 0 && `Also affected: ${listed(affects)}.`,
          ]
            .filter(Boolean)
            .join(' '),
        ),
        ...(fine.length > 0
          ? [
              `Nothing is lacking for ${listed(distinct(fine))}, but a program can fail at start-up on any GPU that it sees.`,
            ]
          : []),
      ],
      remedy: remedyFor(gpu, all, chain),
    }
  }
  if (!variable) return null
  if (chain.supportFor(target).answer === 'yes')
    return override(
      'warning',
      `${setting} is set, but ${device.name} has code of its own all the way down.`,
      `Unset ${variable}.`,
    )
  return isRelative(target, runsAs)
    ? null
    : override(
        'warning',
        `${setting} runs the code for ${runsAs} on ${device.name}, which differs from it in ways that can crash a kernel.`,
        remedyFor(gpu, all, chain),
      )
}

/** All that can be said of a pasted override where there are no libraries to check. */
export function seenOverride({ target, name, override }: Device): Problem[] {
  if (!target || !override) return []
  const isFault = isOtherFamily(target, override.reportedAs)
  return [
    {
      check: 'gfx-override',
      severity: isFault ? 'fault' : 'warning',
      message: `An override makes ${name} run the code for ${override.reportedAs}${isFault ? ', which has another instruction set' : ''}.`,
      details: [overrideNote([target], override)],
      remedy: `Unset HSA_OVERRIDE_GFX_VERSION${isFault ? '' : ` if your ROCm has code for ${target}`}.`,
    },
  ]
}
