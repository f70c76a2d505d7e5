import { distinct, entryOf } from '../../collections'
import { mentionsIn, pciLinesIn, type Mention } from './mentions'
import { allNames, type Name } from './names'
import type { NoGpu } from './no-gpu'
import { overrideNote, readRocminfo, type GpuAgent } from './rocminfo'
import { suggestionsFor } from './suggestions'
import { GPU_NAMES } from './table'
import { plain } from './words'
import { isKnownProcessor } from '../processors'
import { compareTargets, parseTarget, processorOf, processorsOf, SPIRV } from '../targets'

export interface Gpu {
  processor: string
  family: string
  products: string[]
  known: boolean
  /** What a pasted `rocminfo` calls this card, under an override. */
  override?: { reportedAs: string; note: string }
}

const FAMILIES: [RegExp, string][] = [
  [/^gfx[678]..$/, 'GCN'],
  [/^gfx(908|90a|9[45].|125.)$/, 'CDNA'],
  [/^gfx90.$/, 'Vega'],
  [/^gfx101.$/, 'RDNA 1'],
  [/^gfx103.$/, 'RDNA 2'],
  [/^gfx110.$/, 'RDNA 3'],
  [/^gfx115.$/, 'RDNA 3.5'],
  [/^gfx120.$/, 'RDNA 4'],
]

/** Whether LLVM's tables have the target. One that they lack is a slip of the hand, or is newer than they are. */
export function isKnownGpu(target: string): boolean {
  return target === SPIRV || isKnownProcessor(processorOf(target))
}

export function gpuOf(target: string): Gpu {
  const processor = processorOf(target)
  const family = FAMILIES.find(([pattern]) => pattern.test(processorsOf(processor)[0] ?? ''))?.[1] ?? 'Other'
  return { processor, family, products: entryOf(GPU_NAMES, processor)?.products ?? [], known: isKnownGpu(processor) }
}

export const KNOWN_GPUS: Gpu[] = Object.keys(GPU_NAMES).sort(compareTargets).map(gpuOf)

/** The processors that a text names, such as the output of `rocminfo`, which also lists generic targets. */
export function processorsInText(text: string): string[] {
  const targets = (text.match(/gfx[0-9a-f]{3,4}(?:-strict)?(?![\w-])/gi) ?? []).flatMap(
    (word) => parseTarget(word) ?? [],
  )
  return distinct(targets).filter((target) => target !== SPIRV && target !== 'gfx000')
}

/** A name for several processors gives way to one that says which: an 840M in a Ryzen AI 7 445 is a gfx1153. */
function narrowed(mentions: Mention[]): Name[] {
  const sets = mentions.map((names) => distinct(names.flatMap(({ processor }) => processor ?? [])))
  const certain = new Set(sets.filter((processors) => processors.length === 1).flat())
  return mentions.flatMap((names) => {
    const confirmed = names.filter(({ processor }) => processor !== null && certain.has(processor))
    return confirmed.length > 0 ? confirmed : names
  })
}

function namesFor(text: string): Name[] {
  const nameOf = (processor: string, name = processor): Name => ({ processor, text: name, kind: 'id' })
  const typed = text.trim().toLowerCase()
  const begun = KNOWN_GPUS.filter(({ processor }) => processor.startsWith(typed))
  if (typed && begun.length > 0 && !isKnownGpu(typed)) return begun.map(({ processor }) => nameOf(processor))
  const targets = processorsInText(text).map((processor) => [nameOf(processor)])
  // A report that gives targets gives one to the CPU's graphics too, if they are switched on.
  const mentions = mentionsIn(text).filter((names) => targets.length === 0 || names.some(({ kind }) => kind !== 'cpu'))
  if (targets.length + mentions.length > 0) return narrowed([...targets, ...mentions])
  const families = KNOWN_GPUS.map(({ processor, family }) => nameOf(processor, family))
  const cardsFirst = allNames().toSorted((a, b) => Number(a.kind === 'cpu') - Number(b.kind === 'cpu'))
  return suggestionsFor(text, [...families, ...cardsFirst])
}

/** The products that were named come first in each. */
function gpusNamed(names: Name[]): Gpu[] {
  return distinct(names.flatMap(({ processor }) => processor ?? [])).map((processor) => {
    const gpu = gpuOf(processor)
    const named = names.filter((name) => name.processor === processor && ['gpu', 'cpu'].includes(name.kind))
    return { ...gpu, products: distinct([...named.map((name) => name.text), ...gpu.products]) }
  })
}

function namesOfAgent({ targets, product }: GpuAgent): Name[] {
  const named = mentionsIn(product ?? '').flat()
  return targets
    .map(processorOf)
    .flatMap((processor) => [
      { processor, text: processor, kind: 'id' },
      ...named.filter((name) => name.processor === processor),
    ])
}

/**
 * The GPUs that a text names by target, product, chip or PCI ID, or else those whose name or family it begins.
 * Of rocminfo's output only the GPU agents count, since a CPU's name does not tell whether its graphics are on.
 */
export function searchGpus(given: string): { gpus: Gpu[]; noGpu: NoGpu | null } {
  const text = plain(given)
  const report = readRocminfo(text)
  if (!report) return { gpus: gpusNamed(namesFor(text)), noGpu: null }
  const { agents, noGpu } = report
  const names = [...agents.flatMap(namesOfAgent), ...narrowed(mentionsIn(pciLinesIn(text)))]
  const gpus = gpusNamed(names).map((gpu): Gpu => {
    const { override, targets = [] } =
      agents.find((each) => each.override && each.targets.includes(gpu.processor)) ?? {}
    return override
      ? { ...gpu, override: { reportedAs: override.reportedAs, note: overrideNote(targets, override) } }
      : gpu
  })
  return { gpus, noGpu }
}

export function findGpus(text: string): Gpu[] {
  return searchGpus(text).gpus
}
