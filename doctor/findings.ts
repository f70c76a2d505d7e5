import { processorsIn } from '@/lib/rocm/runs-on'
import { processorOf } from '@/lib/rocm/targets'
import { notCheckedForOwner } from '@/lib/checks/not-checked'
import { entryOf } from '@/lib/collections'
import type { Problem } from '@/lib/output/doctor'
import { assess } from '@/lib/verdict/assess'
import type { Finding } from '@/lib/verdict/findings'
import { counted, listed } from '@/lib/words'
import type { Install } from './install'

/**
 * The checks whose findings hurt a user, with what a user can do about each. Libraries that are absent or out of reach
 * come from the loader itself, and gaps from the coverage of the user's own GPUs.
 */
const REMEDIES: Record<string, (source: string) => string> = {
  'dependency-unresolved': (source) => `Install ${source} and the libraries that it needs from one release of ROCm.`,
  'code-object-unsupported': (source) => `Reinstall ${source}, from the same release of ROCm as the runtime.`,
  'kernel-data-missing': (source) => `Reinstall ${source}, with the package of its kernel data if there is one.`,
  'kpack-unreachable': (source) => `Install the device package of ${source} for your GPU, from the same release.`,
  'mixed-versions': (source) => `If programs crash at start-up, get a build of ${source} against one version of these.`,
  'exec-stack': (source) =>
    `If a program cannot open it, update ${source}, or set GLIBC_TUNABLES=glibc.rtld.execstack=2 for that program.`,
}

export function findingsIn(
  install: Install,
  targets: string[],
): { problems: Problem[]; notChecked: string[]; unloadable: string[] } {
  const { findings, notChecked } = assess(install.facts, null)
  const bearsOnGpus = (finding: Finding): boolean =>
    targets.length === 0 ||
    processorsIn(finding.targets).length === 0 ||
    targets.some((target) => processorsIn(finding.targets).includes(processorOf(target)))
  const relevant = findings.filter(
    (finding) =>
      finding.severity !== 'info' &&
      (finding.check !== 'dependency-unresolved' || finding.symbols.length > 0) &&
      bearsOnGpus(finding),
  )
  const problems = relevant.flatMap((finding): Problem[] => {
    const remedy = entryOf(REMEDIES, finding.check)
    const subject = install.judged.find(({ name, build }) =>
      finding.library ? name === finding.library : build.name === finding.package,
    )
    if (!remedy || !subject || (finding.check === 'exec-stack' && subject.file.kind === 'program')) return []
    const isFault = finding.severity === 'blocker' && finding.check !== 'exec-stack'
    return [
      {
        check: finding.check,
        severity: isFault ? 'fault' : 'warning',
        ...wordsFor(finding, subject.name),
        remedy: remedy(install.sourceOf(subject.file.path)),
      },
    ]
  })
  return {
    problems,
    notChecked: notCheckedForOwner(notChecked),
    unloadable: relevant.flatMap(({ check, library }) => (check === 'dependency-unresolved' && library) || []),
  }
}

function wordsFor({ check, message, details, symbols }: Finding, name: string): Pick<Problem, 'message' | 'details'> {
  if (check === 'exec-stack')
    return { message, details: ['From version 2.41, glibc refuses to open such a library at run time.'] }
  if (check !== 'dependency-unresolved') return { message: forOwner(message), details: details.map(forOwner) }
  return {
    message: `${name} needs ${counted(symbols.length, 'symbol')} that the libraries it would load do not have.`,
    details: [listed(symbols, 4)],
  }
}

/** The checks speak to a packager. */
function forOwner(text: string): string {
  return text.replaceAll(/\b(the|this) release\b/g, 'this install').replace('no package holds any', 'none is installed')
}
