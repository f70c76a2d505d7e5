import { findGpus, isKnownGpu, processorsInText } from '@/lib/rocm/gpus'
import { isGeneric, parseTarget, processorOf, SPIRV } from '@/lib/rocm/targets'
import { InputError } from '@/lib/errors'
import { listed } from '@/lib/words'
import { deviceName, type Device } from './device'

const LONGEST_QUOTE = 60

/** The GPUs that `--gpu` names: one by its name or target, or all of a pasted report. */
export function namedDevices(given: string): Device[] {
  const text = given.replace(/^\ufeff/, '').trim()
  const device = (target: string, index: number | null, product?: string): Device => ({
    target,
    name: deviceName(target, product),
    index,
    node: null,
    isHidden: false,
  })
  const exact = parseTarget(text)
  if (exact && (isGeneric(exact) || exact === SPIRV))
    throw new InputError(`--gpu: ${exact} is code for many GPUs. Name one.`)
  const targets = exact ? [exact] : processorsInText(text)
  const unknown = targets.find((target) => !isKnownGpu(target))
  if (unknown) throw new InputError(`--gpu: ${processorOf(unknown)} is not a known GPU.`)
  const agents = agentsIn(text)
  if (agents.length > 0) return agents.map(({ target, product }, index) => device(target, index, product))
  if (targets.length > 0) return targets.map((target) => device(target, null))
  const typed = text.length <= LONGEST_QUOTE && !text.includes('\n') ? text : undefined
  return unambiguous(text).map(({ processor }) => device(processor, null, typed))
}

/** The GPU agents of `rocminfo`, in its order, which is that of ROCR_VISIBLE_DEVICES. An ISA's name gives the mode. */
function agentsIn(text: string): { target: string; product: string | undefined }[] {
  return text.split(/^(?=[ \t]*Name:[ \t]+gfx)/m).flatMap((agent) => {
    const [processor] = processorsInText(/^\s*Name:[ \t]+(gfx\S+)/.exec(agent)?.[1] ?? '')
    if (!processor) return []
    const isa = parseTarget(new RegExp(`amdhsa--(${processor}\\S*)`).exec(agent)?.[1] ?? '')
    return { target: isa ?? processor, product: /Marketing Name:[ \t]+(.*\S)/.exec(agent)?.[1] }
  })
}

/** A report may list several GPUs, but each of its lines stands for one. */
function unambiguous(text: string): ReturnType<typeof findGpus> {
  const quoted = (line: string): string => `"${line.slice(0, LONGEST_QUOTE)}${line.length > LONGEST_QUOTE ? '…' : ''}"`
  const gpus = findGpus(text)
  if (gpus.length === 0)
    throw new InputError(
      `--gpu: ${quoted(text)} names no known GPU. Give a name such as "RX 6700 XT", or a target such as gfx1031.`,
    )
  for (const line of text.split(/[\r\n]+/)) {
    const meant = findGpus(line).filter(({ processor }) => gpus.some((gpu) => gpu.processor === processor))
    const names = meant.map(({ processor, products }) => deviceName(processor, products[0]))
    if (meant.length > 1)
      throw new InputError(`--gpu: ${quoted(line)} could be any of ${listed(names)}. Give the target.`)
  }
  return gpus
}
