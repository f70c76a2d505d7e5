import { parseWheelName } from '../../ecosystems/wheel/file-name'
import { normalisedName } from '../../ecosystems/wheel/markers'
import { comparePep440Versions, pep440Parts } from '../../ecosystems/wheel/version-order'
import type { Build, WheelFacts } from '../../facts'
import { listed } from '../../words'
import { packageSubject, type Observation, type StateCheck } from '../check'

type Refusal = { file: string; reason: string }
type Kinds = Record<'file-name' | 'layout', Refusal>

const STRAY_DATA = /^[^/]*\.data(?!\/(purelib|platlib|headers|scripts|data)\/.)(\/|$)/

/** pip builds its list of tags from the running Python, so some pairs are on no list. */
function isPossible(python: string, abi: string): boolean {
  if (abi === 'abi3') return /^cp3\d+$/.test(python)
  return !/^cp\d/.test(abi) || abi.replace(/[a-z]+$/, '') === python
}

function faultsOfName({ name, version }: Build, { fileName }: WheelFacts): string[] {
  const named = parseWheelName(fileName)
  if (!named) return ['its name is not NAME-VERSION-PYTHON-ABI-PLATFORM.whl']
  const { pythons, abis, platforms } = named
  const isTagged = pythons.some((python) =>
    abis.some((abi) => isPossible(python, abi) && (abi === 'none' || platforms.some((each) => each !== 'any'))),
  )
  return [
    named.name !== name && `its name says ${named.name}, and its METADATA says ${name}`,
    pep440Parts(named.version).rest !== ''
      ? `${named.version} is no version as PEP 440 defines them`
      : comparePep440Versions(named.version, version) !== 0 &&
        `its name says version ${named.version}, and its METADATA says ${version}`,
    !isTagged && `no Python has the tags ${[pythons, abis, platforms].map((each) => each.join('.')).join('-')}`,
  ].filter((each) => each !== false)
}

/** Only `==` and `!=` take a local version or a wildcard. pip has refused the others since 24.1. */
const BAD_SPECIFIER = /^[^;@]*([<>]=?|~=) *[\w.!]+(\+|\.\*)/

/** Only the machine that built the wheel has that file. */
const LOCAL_FILE = /^[^;@]*@ *(\w+\+)?file:[^;]*$/

function faultsOfLayout(
  { name, installation, manifest }: Build,
  { infoFolders, format, record }: WheelFacts,
): string[] {
  const [folder = ''] = infoFolders
  if (infoFolders.length > 1) return [`it has several .dist-info folders: ${listed(infoFolders)}`]
  const stray = (installation?.files.items() ?? []).filter((file) => file.size !== null && STRAY_DATA.test(file.name))
  const major = /^(\d+)(\.\d+)*$/.exec(format?.version ?? '')?.[1]
  return [
    !normalisedName(folder).startsWith(name) && `${folder} is not named after ${name}`,
    !format && `${folder} has no WHEEL file`,
    format !== null && major === undefined && 'its WHEEL file states no valid Wheel-Version',
    Number(major) > 1 && `its Wheel-Version is ${format?.version}, and pip reads version 1`,
    !record && `${folder} has no RECORD`,
    record?.hasBlankLine === true && 'its RECORD has a blank line',
    ...manifest.dependencies.map((each) => BAD_SPECIFIER.test(each) && `its requirement ${each} is not valid`),
    ...manifest.dependencies.map(
      (each) => LOCAL_FILE.test(each) && `its requirement ${each} is a file of the builder's`,
    ),
    ...(installation?.scripts?.commands ?? []).map(
      (each) => each.callable === null && `its entry point ${each.name} names no function to call`,
    ),
    stray.length > 0 && `${stray[0]?.name} lies in none of the folders that .data may hold`,
  ].filter((each) => each !== false)
}

function message({ file, reason }: Refusal): string {
  return `pip refuses ${file}: ${reason}.`
}

export const wheelRefused: StateCheck<Kinds> = {
  id: 'wheel-refused',
  title: 'pip refuses the wheel',
  severity: 'blocker',
  onApplications: 'blocker',
  explanation:
    "A wheel's file name is malformed or disagrees with its `METADATA`, or its `.dist-info` or `.data` folder is not as pip requires. pip then discards the wheel when it finds it in an index, or stops while it installs it.",
  kinds: {
    'file-name': {
      when: "For a file's name",
      message,
      remedy: () => 'Set the name, version and tags when you build the wheel, and do not rename its file.',
    },
    layout: {
      when: 'For its contents',
      message,
      remedy: () => 'Build the wheel again, or repack it with `wheel unpack` and `wheel pack`.',
    },
  },
  reference: 'https://packaging.python.org/en/latest/specifications/binary-distribution-format/',
  inspect(_, build) {
    const wheel = build.installation?.metadata?.wheel
    if (!wheel) return []
    const observed = (kind: keyof Kinds, reasons: string[]): Observation<Kinds>[] =>
      reasons.map((reason) => ({
        subject: packageSubject(build),
        kind,
        fields: { file: wheel.fileName, reason },
        items: [reason],
      }))
    return [...observed('file-name', faultsOfName(build, wheel)), ...observed('layout', faultsOfLayout(build, wheel))]
  },
}
