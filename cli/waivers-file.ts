import { readFile } from 'node:fs/promises'
import { located } from '@/ingest/located'
import type { Assessment } from '@/lib/verdict/assess'
import { failsGate, type FailOn } from '@/lib/verdict/gate'
import { judge, type ActiveWaiver, type Readiness } from '@/lib/verdict/verdict'
import { idleWaivers, inForce, parseWaivers, waiverEntry, type IdleWaiver } from '@/lib/verdict/waivers-file'

export async function readWaivers(path: string): Promise<ActiveWaiver[]> {
  return parseWaivers(await located(path, () => readFile(path, 'utf8')), path)
}

export interface Waived {
  readiness: Readiness
  idle: IdleWaiver[]
  /** The lines that would waive each blocker that fails the gate. */
  entries: string[]
}

export function applyWaivers(assessment: Assessment, waivers: ActiveWaiver[], failOn: FailOn): Waived {
  const now = new Date()
  const readiness = judge(assessment, inForce(waivers, now))
  const failing = readiness.findings.filter((finding) => failsGate(finding, failOn))
  return {
    readiness,
    idle: idleWaivers(waivers, readiness.findings, now),
    entries: failing.flatMap((finding) => waiverEntry(finding, now)),
  }
}
