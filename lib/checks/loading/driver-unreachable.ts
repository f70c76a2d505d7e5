import { basename } from 'node:path'
import { placementOf } from '../../ecosystems'
import { derived } from '../../memo'
import { whyPathAbsent } from '../../release/absence'
import type { AttributedBuild } from '../../release/attribution'
import { linksNamed, locate, parentOf, pathExists } from '../../release/installing/file-system'
import { isRocmName } from '../../release/installing/places'
import { isScripted } from '../../release/installing/presence'
import { isLoaderConfigKnown, searchFor, systemFolders } from '../../release/loading/loader'
import { isProvidedElsewhere } from '../../release/loading/origins'
import { lookup } from '../../release/lookup'
import { librariesOfStem, membersIn, type Stack } from '../../release/stack'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

const membersNamed = lookup(membersIn, ({ name, file }) => [name, basename(file.path)])

/** The OpenCL loader passes the file's text to `dlopen`. Only one that the release ships has a run path that leads to ROCm. */
const lostDrivers = derived((stack: Stack, build: AttributedBuild) =>
  (build.installation?.references ?? []).flatMap(({ role, file, path }) => {
    if (role !== 'opencl-driver' || isProvidedElsewhere(stack, basename(path))) return []
    const places = path.includes('/')
      ? [locate(stack, path, build)]
      : systemFolders(stack).map((folder) => `${folder}/${path}`)
    const held = membersNamed(stack, basename(path))
    const isCached = !path.includes('/') && held.some(({ file }) => systemFolders(stack).includes(parentOf(file.path)))
    if (isCached || places.some((place) => pathExists(stack, place) || isScripted(stack, place))) return []
    if (librariesOfStem(stack, 'libOpenCL').some((member) => !member.isApplication && searchFor(stack, path, [member])))
      return []
    const others = linksNamed(stack, basename(path)).map((link) => link.path)
    const [elsewhere] = [...held.map((member) => member.file.path), ...others]
    // Its user decides where a bundle lies, so it is at fault only if it lacks ROCm's driver altogether.
    const isPlaced = placementOf(build).root !== 'anywhere'
    const isLacking = elsewhere === undefined && isRocmName(basename(path), stack.componentNames)
    return isPlaced || isLacking ? { file, path, elsewhere } : []
  }),
)

function isSure(stack: Stack): boolean {
  return whyPathAbsent(stack) === 'absent' && isLoaderConfigKnown(stack)
}

type Kinds = { misplaced: Driver & { elsewhere: string }; absent: Driver }

type Driver = Named & { file: string; driver: string }

function message({ name, file, driver }: Driver): string {
  return `${file} of ${name} names ${driver}, which the loader does not find.`
}

export const driverUnreachable: StateCheck<Kinds> = {
  id: 'driver-unreachable',
  title: 'OpenCL driver cannot be found',
  severity: 'blocker',
  explanation:
    'An .icd file names a driver that is absent, or gives a bare name for one outside the folders that the loader searches. OpenCL then lists no AMD platform, and gives no error.',
  kinds: {
    misplaced: {
      message,
      remedy: ({ file = 'the .icd file', elsewhere = 'the driver' }) =>
        `Write the full path of ${basename(elsewhere)} into ${file}.`,
    },
    absent: {
      when: 'If the release lacks the driver',
      message,
      remedy: ({ file = 'the .icd file', driver = 'it' }) => `Ship ${driver}, or drop ${file}.`,
    },
  },
  reference: 'https://registry.khronos.org/OpenCL/sdk/3.0/docs/man/html/cl_khr_icd.html',
  inspect: (stack, build) =>
    (isSure(stack) ? lostDrivers(stack, build) : []).map(({ file, path, elsewhere }) => {
      const fields = { name: build.name, file: basename(file), driver: path }
      return {
        subject: packageSubject(build),
        ...(elsewhere ? { kind: 'misplaced', fields: { ...fields, elsewhere } } : { kind: 'absent', fields }),
        items: [path],
        details: [
          `${file} → ${path}`,
          elsewhere ? `The release has it as ${elsewhere}` : 'The release does not hold it',
        ],
      }
    }),
  notChecked: (stack, build) =>
    skipped('driver-search', isSure(stack) ? [] : lostDrivers(stack, build).map(({ path }) => path)),
}
