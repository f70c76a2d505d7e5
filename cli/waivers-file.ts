import { readFile } from 'node:fs/promises'
import type { Command } from 'commander'
import { located } from '@/ingest/located'
import type { Assessment } from '@/lib/verdict/assess'
import { failsGate, type FailOn } from '@/lib/verdict/gate'
import { judge, type ActiveWaiver, type Readiness } from '@/lib/verdict/verdict'
import { idleWaivers, inForce, parseWaivers, waiverEntry, type IdleWaiver } from '@/lib/verdict/waivers-file'

export async function readWaivers(path: string): Promise<ActiveWaiver[]> {
  return parseWaivers(await located(path, () => readFile(path, 'utf8')), path)
}

/** The options of `diff` that decide what it finds. */
const JUDGING = ['policy', 'oldRelease', 'newRelease', 'complete', 'upload', 'rebuild', 'failOn', 'waivers']

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
}

/** The same comparison, printing entries in place of its report. */
export function printingCommand(command: Command): string {
  const options = command.options
    .filter((option) => JUDGING.includes(option.attributeName()))
    .filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli')
    .flatMap((option) => [
      `--${option.name()}`,
      ...(option.required ? [command.getOptionValue(option.attributeName())] : []),
    ])
  return ['rocm-health', 'diff', ...command.args, ...options, '--print-waivers'].map(shellWord).join(' ')
}

export interface Waived {
  readiness: Readiness
  idle: IdleWaiver[]
  /** The lines that would waive each blocker that fails the gate, and each finding whose entry is refused. */
  entries: string[]
}

export function applyWaivers(assessment: Assessment, waivers: ActiveWaiver[], failOn: FailOn, command: string): Waived {
  const now = new Date()
  const readiness = judge(assessment, inForce(waivers, now))
  const idle = idleWaivers(waivers, readiness.findings, now, command)
  const refused = new Set(idle.filter(({ state }) => state === 'refused').map(({ findingId }) => findingId))
  const wanted = readiness.findings.filter(
    (finding) => failsGate(finding, failOn) || (refused.has(finding.id) && !finding.waiver),
  )
  return {
    readiness,
    idle,
    entries: wanted.flatMap((finding) => waiverEntry(finding, now)),
  }
}
