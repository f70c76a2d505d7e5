import { basename } from 'node:path'
import type { AttributedBuild } from '../../release/attribution'
import { knownComponent } from '../../rocm/components'
import { isExcluded } from '../../release/coverage/coverage'
import { allCode } from '../../release/gpu-code'
import { parentOf } from '../../release/installing/file-system'
import { isWhole } from '../../release/installing/presence'
import { filesMatching } from '../../release/coverage/kernel-data/surroundings'
import { isKnownProcessor } from '../../rocm/processors'
import { coversAll } from '../../rocm/runs-on'
import type { Stack } from '../../release/stack'
import { processorOf, processorsOf, sortedTargets, SPIRV } from '../../rocm/targets'
import { entryOf, oncePer, sortedDistinct } from '../../collections'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

const ISA_FILE = /(?:^|\/)oclc_isa_version_([\w-]+?)(?:\.amdgcn)?\.bc$/

interface Bitcode {
  build: AttributedBuild
  folders: string[]
  /** The shipped processors that no copy of the device libraries serves. */
  certain: string[]
  uncertain: string[]
}

/** Null where the release has no device libraries with a file for each processor. */
const bitcodeIn = oncePer((stack: Stack): Bitcode | null => {
  const paths = filesMatching(stack, ISA_FILE)
  const [holder] = paths.flatMap((path) => stack.fileSystem.holders(path))
  if (!holder) return null
  const held = new Set(paths.map((path) => `gfx${ISA_FILE.exec(basename(path))?.[1]?.replaceAll('_', '-')}`))
  const excluded = ['rocm-device-libs', holder.build.component].flatMap(
    (each) => entryOf(stack.policy.exclude, each) ?? [],
  )
  // An application, or AOTriton's images, may come from another compiler.
  const shipped = stack.members
    .filter(({ component }) => component !== 'aotriton' && knownComponent(component, stack.componentNames) !== null)
    .flatMap((member) =>
      allCode(member).flatMap(({ target }) => (isExcluded(stack, member, target) ? [] : processorOf(target))),
    )
  const lacking = sortedTargets(shipped).filter(
    (target) =>
      target !== SPIRV &&
      ![target, ...processorsOf(target)].some((each) => held.has(each)) &&
      !coversAll(excluded, target),
  )
  const isCertain = (target: string): boolean =>
    isWhole(stack) && isKnownProcessor(target) && !target.endsWith('-strict')
  return {
    build: holder.build,
    folders: sortedDistinct(paths.map(parentOf)),
    certain: lacking.filter(isCertain),
    uncertain: lacking.filter((target) => !isCertain(target)),
  }
})

export const bitcodeMissing: StateCheck<{ missing: Named }> = {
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
  inspect: (stack) => {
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
