import { distinct } from '@/lib/collections'
import type { Diagnosis, GpuReport, Problem } from '@/lib/output/doctor'
import { counted, listed } from '@/lib/words'
import { WHEEL_SHADOWED } from './detours'

interface Outcome {
  hasRocm: boolean
  app: string | undefined
  /** How many binaries of an environment or a folder were checked beside ROCm's. */
  users: number
  hasRoots: boolean
  unfollowed: string[]
  /** Worst first. */
  problems: Problem[]
  gpus: GpuReport[]
}

type Verdict = Pick<Diagnosis, 'status' | 'headline' | 'firstStep'>

export function verdictOf(outcome: Outcome): Verdict {
  const { app, users, problems, gpus, unfollowed } = outcome
  const shadowing = problems.flatMap(({ check, message }) => (check === WHEEL_SHADOWED ? message : []))
  const [first, ...others] = problems.filter(({ severity }) => severity !== 'warning')
  if (!outcome.hasRocm) {
    const absence = withoutRocm(outcome)
    return first
      ? { status: 'problems', headline: `${first.message} ${absence.headline}`, firstStep: first.remedy }
      : { status: 'no-rocm', ...absence }
  }
  const shown = gpus.filter(({ answer }) => answer !== 'hidden')
  const names = (wanted: GpuReport['answer']): string =>
    listed(
      distinct(
        shown
          .filter(({ answer }) => answer === wanted)
          .map(({ name, target, runsAs }) => (runsAs && runsAs !== target ? `${name} run as ${runsAs}` : name)),
      ),
    )
  if (first) {
    const more =
      others.length > 0 ? ` There ${others.length > 1 ? 'are' : 'is'} ${counted(others.length, 'more problem')}.` : ''
    const isOnlyGaps = [first, ...others].every(({ severity }) => severity === 'gap')
    const well = isOnlyGaps && names('yes') ? ` There is code for ${names('yes')} all the way down.` : ''
    return {
      status: 'problems',
      headline: [first.message + more + well, ...shadowing].join(' '),
      firstStep: (problems[0] ?? first).remedy,
    }
  }
  const sentences = [
    app
      ? `No fault was found in what ${app} loads of ROCm.`
      : `No fault was found in ROCm's libraries${users > 0 ? `, nor in ${counted(users, 'binary that uses', 'binaries that use')} them` : ''}.`,
    ...shadowing,
    shown.length === 0 && 'Code for a GPU was not checked.',
    names('yes') && `There is code for ${names('yes')} all the way down.`,
    names('not-needed') && `Nothing here holds ready-made GPU code, so none is lacking for ${names('not-needed')}.`,
    names('unknown') && `Whether there is code for ${names('unknown')} is not known.`,
    ...beyond(unfollowed),
  ]
  const nameGpu = 'Name your GPU with --gpu, as in --gpu "RX 6700 XT", to check that there is code for it.'
  return {
    status: 'ok',
    headline: sentences.filter(Boolean).join(' '),
    firstStep: problems[0]?.remedy ?? (shown.some(({ target }) => target) ? null : nameGpu),
  }
}

function beyond(unfollowed: string[]): string[] {
  return unfollowed.length > 0 ? [`That leaves out ${listed(unfollowed, 3)}, which the loader does not find here.`] : []
}

function withoutRocm({ app, hasRoots, unfollowed }: Outcome): Omit<Verdict, 'status'> {
  if (app) {
    return {
      headline: [`${app} loads no ROCm library.`, ...beyond(unfollowed)].join(' '),
      firstStep:
        'Give --app the plug-in that holds its GPU code, such as libggml-hip.so, or get a build of it for ROCm.',
    }
  }
  return {
    headline: 'No ROCm library was found.',
    firstStep: hasRoots
      ? "Name the top of an unpacked system, a prefix such as /opt/rocm, or the folder that holds ROCm's libraries."
      : 'Install ROCm, or activate the environment that holds it, or name its folder: rocm-health doctor FOLDER.',
  }
}
