import { basename } from 'node:path'
import { isProvidedElsewhere } from '../../release/loading/dependencies'
import { parentOf } from '../../release/installing/file-system'
import { isRocmName, isSystemPackage } from '../../release/installing/places'
import { isScripted, isWhole } from '../../release/installing/presence'
import type { Stack } from '../../release/stack'
import { oncePer } from '../../collections'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Named } from '../wording'

/** The OpenCL loader passes the file's text to `dlopen`. Only one that the release ships has a run path that leads to ROCm. */
const lostDrivers = oncePer((stack: Stack) =>
  stack.builds.flatMap((build) =>
    (build.installation?.references ?? []).flatMap(({ role, file, path }) => {
      const { fileSystem, loader } = stack
      if (role !== 'opencl-driver' || isProvidedElsewhere(stack, basename(path))) return []
      const places = path.includes('/')
        ? [fileSystem.locate(path, build)]
        : loader.systemFolders.map((folder) => `${folder}/${path}`)
      const held = stack.members.filter((member) => [member.name, basename(member.file.path)].includes(basename(path)))
      const isCached =
        !path.includes('/') && held.some(({ file }) => loader.systemFolders.includes(parentOf(file.path)))
      if (isCached || places.some((place) => fileSystem.exists(place) || isScripted(stack, place))) return []
      if (stack.members.some((member) => member.stem === 'libOpenCL' && loader.search(path, [member]))) return []
      const others = [...fileSystem.links.keys()].filter((link) => basename(link) === basename(path))
      const [elsewhere] = [...held.map((member) => member.file.path), ...others]
      // Its user decides where a bundle lies, so it is at fault only if it lacks ROCm's driver altogether.
      const isPlaced = isSystemPackage(build) || build.format === 'conda'
      const isLacking = elsewhere === undefined && isRocmName(basename(path), stack.componentNames)
      return isPlaced || isLacking ? { build, file, path, elsewhere } : []
    }),
  ),
)

function isSure(stack: Stack): boolean {
  return isWhole(stack) && !stack.builds.some(({ installation }) => installation?.libraryFolders.includes('?'))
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
  inspect: (stack) =>
    (isSure(stack) ? lostDrivers(stack) : []).map(({ build, file, path, elsewhere }) => {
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
  notChecked: (stack) => skipped('driver-search', isSure(stack) ? [] : lostDrivers(stack).map(({ path }) => path)),
}
