// The fields are those of `DisplayAgentInfo` in rocminfo.cc. People paste them whole, or as much as grep leaves.
import { distinct } from '../../collections'
import { isKnownProcessor } from '../processors'
import { parseTarget, processorOf } from '../targets'
import { mentionsIn } from './mentions'
import { byPciId } from './names'
import { failureIn, NO_AGENT, type NoGpu } from './no-gpu'
import { GPU_NAMES } from './table'

/** What rocminfo calls a card in place of its own processor, and what gives the card away. */
export interface SeenOverride {
  reportedAs: string
  evidence: string
}

export interface GpuAgent {
  /** What the card is, with its mode where that shows. Several if its name is ambiguous, and none if nothing tells. */
  targets: string[]
  product: string | null
  node: number | null
  override: SeenOverride | null
}

export interface Rocminfo {
  /** In the order of ROCR_VISIBLE_DEVICES. */
  agents: GpuAgent[]
  /** Null where there is a GPU agent. */
  noGpu: NoGpu | null
}

type Fields = Partial<Record<string, string>>

/** A label need not start its line, since a paste may be quoted, or have lost its line ends. */
const LABEL = /\b(Agent \d+\b|(?:(?:Marketing|Vendor) )?Name:|Uuid:|Node:|Device Type:|Chip ID:)/
const ISA = /amdhsa--(gfx[\da-f]{3,4}(?![\w-])(?::\w+[+-])*)/

/** The fields of each agent. Where the headings are gone, the next agent starts with a name. */
function agentsIn(text: string): Fields[] {
  const [, ...parts] = text.split(LABEL)
  const agents: Fields[] = []
  for (let at = 0; at < parts.length; at += 2) {
    const label = parts[at]?.replace(/:| \d+/, '') ?? ''
    const value = /^.*/.exec(parts[at + 1] ?? '')?.[0].trim() ?? ''
    const last = agents.at(-1)
    if (label === 'Name' && value.startsWith('amdgcn')) {
      if (last) last.Isa ??= ISA.exec(value)?.[1]
    } else if (!last || label === 'Agent' || (label.endsWith('Name') && label in last)) agents.push({ [label]: value })
    else last[label] ??= value
  }
  return agents
}

function reportedBy({ Isa, Name = '' }: Fields): string | null {
  return parseTarget(Isa ?? /^gfx[\da-f]{3,4}(?![\w-])(?::\w+[+-])*/.exec(Name)?.[0] ?? '')
}

function isGpu(fields: Fields): boolean {
  const { 'Device Type': type, 'Marketing Name': product = '' } = fields
  if (reportedBy(fields)) return true
  return type ? type.startsWith('GPU') : /radeon|instinct/i.test(product) && !/ryzen|athlon|\bapu\b/i.test(product)
}

/** An override changes the name and the ISA of an agent, and leaves its chip ID and its marketing name alone. */
function cardOf(fields: Fields): { processors: string[]; evidence: string } {
  const { 'Chip ID': chip = '', 'Marketing Name': product = '' } = fields
  const id = /^(?:\d+ ?\()?0x([\da-f]{4})\b/i.exec(chip)?.[1]?.toLowerCase() ?? ''
  const byId = byPciId().get(id)
  const names = byId ?? mentionsIn(product).flatMap((mention) => mention.filter(({ kind }) => kind !== 'cpu'))
  return {
    processors: distinct(names.flatMap(({ processor }) => processor ?? [])),
    evidence: byId ? `chip ID 0x${id}` : 'marketing name',
  }
}

function gpuAgentOf(fields: Fields): GpuAgent {
  const reported = reportedBy(fields)
  const { processors, evidence } = cardOf(fields)
  const node = /^\d+/.exec(fields.Node ?? '')?.[0]
  const agent = { product: fields['Marketing Name'] || null, node: node ? Number(node) : null, override: null }
  if (!reported) return { ...agent, targets: processors }
  const reportedAs = processorOf(reported)
  if (processors.length === 0 || processors.includes(reportedAs)) return { ...agent, targets: [reported] }
  // Some runtimes have names of their own for a card, such as gfx941 for an MI300X and gfx1037 for Mendocino.
  if (!(reportedAs in GPU_NAMES)) return { ...agent, targets: isKnownProcessor(reportedAs) ? [reported] : processors }
  return { ...agent, targets: processors, override: { reportedAs, evidence } }
}

/** Null for a text that is not rocminfo's. It must be free of colour codes. */
export function readRocminfo(text: string): Rocminfo | null {
  const all = agentsIn(text)
  const agents = all.filter(isGpu).map(gpuAgentOf)
  if (agents.length > 0) return { agents, noGpu: null }
  const listsCpu = all.some((fields) => 'Marketing Name' in fields || ('Agent' in fields && 'Name' in fields))
  const noGpu = failureIn(text) ?? (listsCpu ? NO_AGENT : null)
  return noGpu && { agents, noGpu }
}

export function overrideNote(targets: string[], { reportedAs, evidence }: SeenOverride): string {
  return `rocminfo ran under an override, and calls this card ${reportedAs}. By its ${evidence}, the card is a ${targets.join(' or a ')}.`
}
