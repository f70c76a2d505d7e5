import { sortedDistinct } from '../../collections'
import { placementOf } from '../../ecosystems'
import { whyPathAbsent } from '../../release/absence'
import { isMember, type Consumer } from '../../release/binaries'
import { isExcluded } from '../../release/coverage/coverage'
import { gapsOf } from '../../release/coverage/gaps'
import { packedBundlesOf, searchedKpacks } from '../../release/coverage/kernel-data/kpacks'
import { isRedirected } from '../../release/coverage/kernel-data/surroundings'
import { damageIn, ownCode } from '../../release/gpu-code'
import { isScripted } from '../../release/installing/presence'
import { needsNoShippedCode } from '../../release/run-time-code'
import { consumersIn, gathered, type Stack } from '../../release/stack'
import { lacksCode, processorsIn } from '../../rocm/runs-on'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named, OwnerWords } from '../wording'
import { seen } from '../seen'

/** One entry for each binary and target in each kpack. */
const packedIn = gathered((_, build) =>
  build.sideCode.flatMap(({ kernelName, files }) =>
    kernelName === null
      ? []
      : files.flatMap(({ path, targets }) => targets.map((target) => ({ build, kernelName, path, target }))),
  ),
)

interface Miss {
  targets: string[]
  paths: string[]
  /** The kpacks are in reach, and hold the code of other binaries only. */
  isForeign: boolean
  isCertain: boolean
}

function missOf(stack: Stack, consumer: Consumer): Miss | null {
  const { kpack } = consumer.file
  if (!kpack) return null
  const searched = new Map<string, string[]>()
  const reached = packedIn(stack).filter(({ path, target }) => {
    if (!searched.has(target)) searched.set(target, searchedKpacks(stack, consumer, target))
    return searched.get(target)?.includes(path)
  })
  const isOwn = ({ kernelName }: { kernelName: string }): boolean => kernelName === kpack.kernelName
  const isForeign = !packedIn(stack).some(isOwn)
  const usable = reached.filter(isOwn).map(({ target }) => target)
  const wanted = isForeign ? reached : packedIn(stack).filter(isOwn)
  const reported =
    isMember(consumer) && !consumer.isApplication && isForeign
      ? gapsOf(stack, consumer).map(({ target }) => target)
      : []
  const targets = processorsIn(wanted.map(({ target }) => target)).filter(
    (each) => lacksCode(usable, each) && !isExcluded(stack, consumer, each) && !reported.includes(each),
  )
  if (targets.length === 0) return null
  const missed = wanted.filter(({ target }) => targets.some((each) => !lacksCode([target], each)))
  const isCertain =
    whyPathAbsent(stack) === 'absent' &&
    !damageIn(consumer).own &&
    !isRedirected(stack, ['ROCM_KPACK_PATH']) &&
    // Another kind of file is a manifest that lists kpacks.
    kpack.searchPaths.every((path) => path.endsWith('.kpack')) &&
    ![...searched.values()].flat().some((path) => isScripted(stack, path)) &&
    // Its user decides where a separate archive is unpacked.
    (isForeign || missed.every(({ build }) => build === consumer.build || !placementOf(build).unpackaged))
  return { targets, paths: sortedDistinct(missed.map(({ path }) => path)), isForeign, isCertain }
}

function owner(source: string): OwnerWords {
  return { remedy: `Install the device package of ${source} for your GPU, from the same release.` }
}

export const kpackUnreachable: StateCheck<Record<'misplaced' | 'foreign', Named>> = {
  id: 'kpack-unreachable',
  title: 'Kpack out of reach',
  severity: 'blocker',
  explanation:
    "A binary's GPU code was moved into kpack files, and no file on the search path that the binary states holds its code for a target. Its kernels cannot be launched on that GPU. It is a warning for a library that compiles its kernels at run time.",
  kinds: {
    misplaced: {
      message: ({ name, targets }) =>
        `${name} cannot find its code for ${listed(targets)}: the kpacks that hold it are outside its search path.`,
      remedy: ({ name = 'the binary' }) =>
        `Install the kpacks on the search path of ${name}, which starts from its own folder.`,
      owner,
    },
    foreign: {
      when: 'If they hold only the code of other binaries',
      message: ({ name, targets }) =>
        `${name} cannot find its code for ${listed(targets)}: the kpacks on its search path hold none of it.`,
      remedy: ({ name = 'the binary' }) => `Ship the kpacks from the same build as ${name}.`,
      owner,
    },
  },
  reference: 'https://github.com/ROCm/rocm-systems/blob/develop/shared/kpack/runtime/src/loader.cpp',
  onApplications: 'blocker',
  inspect: (stack, build) =>
    consumersIn(stack, build).flatMap((consumer) => {
      const miss = missOf(stack, consumer)
      if (!miss?.isCertain) return []
      const { targets, paths, isForeign } = miss
      const kind = isForeign ? 'foreign' : 'misplaced'
      return {
        subject: subjectOf(consumer),
        kind,
        ...(needsNoShippedCode(consumer) && { severity: 'warning' }),
        fields: { name: consumer.name },
        targets,
        seen: targets.map((target) => seen(target, 'lacks', `${kind} kpack`)),
        details: [
          `It searches, from the folder of ${consumer.file.path}: ${consumer.file.kpack?.searchPaths.join(', ')}`,
          ...paths.map((path) =>
            isForeign ? `${path} lacks ${consumer.file.kpack?.kernelName}` : `The code is in ${path}`,
          ),
        ],
      }
    }),
  notChecked: (stack, build) => {
    const names = (test: (consumer: Consumer) => boolean): string[] =>
      consumersIn(stack, build)
        .filter((each) => each.file.kpack && test(each))
        .map(({ name }) => name)
    return [
      ...skipped(
        'unfound-kpacks',
        names((consumer) => missOf(stack, consumer)?.isCertain === false),
      ),
      // A library without its kpacks is listed with the others whose GPU code is not known.
      ...skipped(
        'absent-kpacks',
        names((consumer) => consumer.file.kind === 'program' && ownCode(consumer).length === 0),
      ),
      ...skipped(
        'kpack-bundles',
        names(
          (consumer) =>
            ownCode(consumer).length > 0 &&
            (consumer.file.kind === 'program' || packedBundlesOf(consumer)?.surplus.length !== 0),
        ),
      ),
    ]
  },
}
