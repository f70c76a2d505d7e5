import { checkById } from '@/lib/checks'
import { dependencyUnresolved } from '@/lib/checks/loading/dependency-unresolved'
import { notCheckedForOwner } from '@/lib/checks/not-checked'
import type { Problem } from '@/lib/output/doctor'
import { hasOneIsa } from '@/lib/release/coverage/refusals'
import { processorsIn } from '@/lib/rocm/runs-on'
import { processorOf } from '@/lib/rocm/targets'
import { assessStack } from '@/lib/verdict/assess'
import type { Finding } from '@/lib/verdict/findings'
import type { Install } from './install'

/** Libraries that are absent or out of reach come from the loader itself, and gaps from the coverage of the user's GPUs. */
export function findingsIn(
  install: Install,
  targets: string[],
): { problems: Problem[]; notChecked: string[]; unloadable: string[] } {
  const { findings, notChecked } = assessStack(install.stack, null)
  const bearsOnGpus = (finding: Finding): boolean =>
    targets.length === 0 ||
    (processorsIn(finding.targets).length === 0 && !(finding.kind === 'no-gpu' && targets.every(hasOneIsa))) ||
    targets.some((target) => processorsIn(finding.targets).includes(processorOf(target)))
  const relevant = findings.filter(
    (finding) =>
      finding.severity !== 'info' &&
      (finding.check !== dependencyUnresolved.id || finding.symbols.length > 0) &&
      bearsOnGpus(finding),
  )
  return {
    problems: relevant.flatMap((finding) => problemOf(install, finding) ?? []),
    notChecked: notCheckedForOwner(notChecked),
    unloadable: relevant.flatMap(({ check, library }) => (check === dependencyUnresolved.id && library) || []),
  }
}

function problemOf(install: Install, finding: Finding): Problem | null {
  const { check, kind, fields, severity, targets, symbols, types, items } = finding
  const owner = checkById(check)?.kinds[kind]?.owner
  const subject = install.judged.find(({ name, build }) =>
    finding.library ? name === finding.library : build.name === finding.package,
  )
  if (!owner || !subject) return null
  const words = owner(install.sourceOf(subject.file.path), { ...fields, targets, symbols, types, items })
  return {
    check,
    severity: severity === 'blocker' && !words.isWarning ? 'fault' : 'warning',
    message: words.message ?? finding.message,
    details: words.details ?? finding.details,
    remedy: words.remedy,
  }
}
