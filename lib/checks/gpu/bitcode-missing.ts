import { basename } from 'node:path'
import { entryOf, sortedDistinct } from '../../collections'
import { derived } from '../../memo'
import { whyPathAbsent } from '../../release/absence'
import type { AttributedBuild } from '../../release/attribution'
import { isExcluded } from '../../release/coverage/coverage'
import { filesMatching } from '../../release/coverage/kernel-data/surroundings'
import { allCode } from '../../release/gpu-code'
import { holdersOf, parentOf } from '../../release/installing/file-system'
import { gathered, membersIn, type Stack } from '../../release/stack'
import { knownComponent } from '../../rocm/components'
import { isKnownProcessor } from '../../rocm/processors'
import { coversAll } from '../../rocm/runs-on'
import { processorOf, processorsOf, sortedTargets, SPIRV } from '../../rocm/targets'
import { listed } from '../../words'
import { packageSubject, type ReleaseCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

const ISA_FILE = /(?:^|\/)oclc_isa_version_([\w-]+?)(?:\.amdgcn)?\.bc$/

const isaFiles = filesMatching(ISA_FILE)

/** An application, or AOTriton's images, may come from another compiler. */
const shippedProcessors = gathered((stack, build) =>
  membersIn(stack, build)
    .filter(({ component }) => component !== 'aotriton' && knownComponent(component, stack.componentNames) !== null)
    .flatMap((member) =>
      allCode(member).flatMap(({ target }) => (isExcluded(stack, member, target) ? [] : processorOf(target))),
    ),
)

interface Bitcode {
  build: AttributedBuild
  folders: string[]
  /** The shipped processors that no copy of the device libraries serves. */
  certain: string[]
  uncertain: string[]
}

/** Null where the release has no device libraries with a file for each processor. */
const bitcodeIn = derived((stack: Stack): Bitcode | null => {
  const paths = isaFiles(stack)
  const [holder] = paths.flatMap((path) => holdersOf(stack, path))
  if (!holder) return null
  const held = new Set(paths.map((path) => `gfx${ISA_FILE.exec(basename(path))?.[1]?.replaceAll('_', '-')}`))
  const excluded = ['rocm-device-libs', holder.build.component].flatMap(
    (each) => entryOf(stack.policy.exclude, each) ?? [],
  )

  const lacking = sortedTargets(shippedProcessors(stack)).filter(
    (target) =>
      target !== SPIRV &&
      ![target, ...processorsOf(target)].some((each) => held.has(each)) &&
      !coversAll(excluded, target),
  )
  const isCertain = (target: string): boolean =>
    whyPathAbsent(stack) === 'absent' && isKnownProcessor(target) && !target.endsWith('-strict')
  return {
    build: holder.build,
    folders: sortedDistinct(paths.map(parentOf)),
    certain: lacking.filter(isCertain),
    uncertain: lacking.filter((target) => !isCertain(target)),
  }
})

export const bitcodeMissing: ReleaseCheck<{ missing: Named }> = {
  id: 'bitcode-missing',
  title: 'Device libraries lack a target',
  severity: 'blocker',
  explanation:
    "The release's libraries hold code for a processor, and its device libraries have no `oclc_isa_version` bitcode for it. The compiler refuses to build HIP code for that GPU.",
  kinds: {
    missing: {
      message: ({ name, targets }) =>
        `The device libraries in ${name} have no bitcode for ${listed(targets)}, for which the release ships code.`,
      remedy: ({ name = 'the device libraries' }) =>
        `Build ${name} from the same LLVM as the rest of the release, and package every \`.bc\` file.`,
    },
  },
  reference: 'https://github.com/ROCm/llvm-project/tree/amd-staging/amd/device-libs',
  inspectRelease: (stack) => {
    const bitcode = bitcodeIn(stack)
    if (!bitcode?.certain.length) return []
    const { build, certain: targets, folders } = bitcode
    return [
      {
        subject: packageSubject(build),
        kind: 'missing',
        fields: { name: build.name },
        targets,
        details: targets.map((target) => `oclc_isa_version_${target.slice(3)}.bc is not in ${folders.join(' or ')}`),
      },
    ]
  },
  notChecked: (stack) => skipped('bitcode', bitcodeIn(stack)?.uncertain ?? []),
}
