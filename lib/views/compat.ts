import { listReleases } from '../db/releases'
import { loadStack } from '../db/stacks'
import type { Db } from '../db/store'
import { InputError } from '../errors'
import type { ApplicationCoverage } from '../release/applications'
import { coverageOn } from '../release/compat/gpus'
import { loadsOf } from '../release/compat/loads'
import { isWholeSystem, placedOn } from '../release/compat/placed'
import { systemVersionsOf } from '../release/compat/system'
import { allCode, targetsOf } from '../release/gpu-code'
import { isInImage } from '../release/image'
import { onePerPackage, type Inputs } from '../release/inputs'
import { stackOf, type Stack } from '../release/stack'
import { policyFor } from '../policy'
import type { Compat, CompatRelease } from '../resources'
import { gpuOf, KNOWN_GPUS } from '../rocm/gpus'
import { processorsIn } from '../rocm/runs-on'
import { ANSWERS, summaryOf } from './applications'

const MOST_REASONS = 20

type Named = Pick<CompatRelease, 'distro' | 'release'> & { stack: Stack }

function reasonFor(coverage: ApplicationCoverage, processor: string): string | null {
  const { state, chain, note } = coverage
  if (state === 'native' || state === 'generic') return null
  if (state !== 'partial' || !note) return summaryOf(coverage, processor)
  return note.startsWith(`${chain.at(-1)} `) ? note : `${chain.at(-1)} has only part of its code. ${note}`
}

function rowOf({ stack: release, ...name }: Named, inputs: Inputs, alone: Stack, processors: string[]): CompatRelease {
  const placed = placedOn(release, inputs, alone)
  const system = isWholeSystem(alone) ? null : systemVersionsOf(release)
  const { loads, reasons, spare, assumed } = loadsOf(placed, release, system)
  const coverageFor = coverageOn(placed, spare)
  const unread = inputs.unreadable.map(({ file }) => `${file} could not be read.`)
  const cellOf = (processor: string): CompatRelease['gpus'][number] => {
    if (loads === 'no') return { processor, answer: 'no', reason: null }
    const coverage = coverageFor(processor)
    const answer = ANSWERS[coverage.state] ?? 'yes'
    const reason = reasonFor(coverage, processor)
    if (answer !== 'yes' && answer !== 'host-only')
      return { processor, answer: answer === 'cannot-load' ? 'no' : answer, reason }
    return unread[0] ? { processor, answer: 'unknown', reason: unread[0] } : { processor, answer: 'yes', reason }
  }
  return {
    ...name,
    loads: unread[0] && loads !== 'no' ? 'unknown' : loads,
    reasons: (loads === 'partly' ? [...unread, ...reasons] : [...reasons, ...unread]).slice(0, MOST_REASONS),
    assumed,
    system,
    promised: processorsIn(release.policy.targets),
    gpus: processors.map(cellOf),
  }
}

function stackOfInputs(inputs: Inputs): Stack {
  const alone = stackOf({ ...inputs, complete: false, policy: policyFor(null) })
  if (alone.builds.some(({ binaries }) => binaries.length > 0)) return alone
  const [unread] = inputs.unreadable
  throw new InputError(unread ? `${unread.file}: ${unread.cause}` : 'There is no library or program in what was given')
}

/** Where some inputs, taken together, run. */
export function compatIn(releases: Named[], given: Inputs): Compat {
  const inputs = onePerPackage(given)
  const alone = stackOfInputs(inputs)
  const built = processorsIn(targetsOf(alone.consumers.flatMap(allCode)))
  const promised = releases.flatMap(({ stack }) => stack.policy.targets)
  const processors = processorsIn([...KNOWN_GPUS.map(({ processor }) => processor), ...built, ...promised])
  const rows = releases.map((release) => rowOf(release, inputs, alone, processors))
  const isServed = (at: number): boolean => rows.some(({ gpus }) => /yes|partly/.test(gpus[at]?.answer ?? ''))
  return {
    inputs: inputs.builds
      .filter((each) => each.system ?? !isInImage(each))
      .map(({ name, version }) => ({ name, version })),
    targets: processors.filter((each, at) => built.includes(each) || isServed(at)).map(gpuOf),
    releases: rows,
    notChecked: inputs.unreadable.map(({ file, cause }) => `${file}: ${cause}`),
  }
}

/** The newest snapshot of each release of a distro, or of all. */
export async function releasesToRunOn(db: Db, distro?: string): Promise<Named[]> {
  const stored = await listReleases(db, distro)
  if (stored.length === 0)
    throw new InputError(
      'No release is stored. `rocm-health serve` loads the sample, and --server asks another server.',
    )
  return Promise.all(
    stored.map(async ({ distro, name, current }) => ({ distro, release: name, stack: await loadStack(db, current) })),
  )
}
