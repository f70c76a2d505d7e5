import { sum } from '../../collections'
import type { BinaryPair } from '../../drift/pair'
import type { TargetCode, TargetSize } from '../../facts'
import type { AttributedBuild } from '../../release/attribution'
import { isLargeGrowth, sizeOfBinary, targetSizesIn, totalOf } from '../../release/sizes'
import { processorOf } from '../../rocm/targets'
import { figure, listed, size } from '../../words'
import { packageSubject, subjectOf, type DriftCheck, type Observation } from '../check'
import { seen } from '../seen'
import type { Named } from '../wording'

/** `causeBytes` is the part of the growth that its kind accounts for. */
type Grown = Named & { bytesBefore: number; bytes: number; causeBytes: number }
type Kinds = Record<'more-targets' | 'more-code' | 'less-compression' | 'host-code' | 'other-files', Grown>

const MOST_FILES = 5

function grew({ name, bytesBefore, bytes, causeBytes }: Grown, cause: string): string {
  const part = causeBytes < bytes - bytesBefore ? `${size(causeBytes)} of that is` : 'That is'
  return `${name} grew from ${size(bytesBefore)} to ${size(bytes)}. ${part} ${cause}.`
}

export const sizeGrew: DriftCheck<Kinds> = {
  id: 'size-grew',
  title: 'Large growth',
  severity: 'warning',
  explanation:
    "A library or program with its side files, or the rest of a package's files, grew by at least a quarter and 10 MB.",
  kinds: {
    'more-targets': {
      message: (found) => grew(found, `new code for ${listed(found.targets)}`),
      when: 'For more targets',
      remedy: () => 'Fold a family into its generic target, or ship each target in a package of its own.',
    },
    'more-code': {
      message: (found) => grew(found, 'more code for the targets that it already had'),
      when: 'For more code',
      remedy: ({ name = 'the library' }) =>
        `Check that the added or larger kernels of ${name} are wanted, and compress them with \`--offload-compress\`.`,
    },
    'less-compression': {
      message: (found) => grew(found, 'from GPU code that is less compressed'),
      when: 'For less compression',
      remedy: ({ name = 'the library' }) => `Build ${name} with \`--offload-compress\`, as before.`,
    },
    'host-code': {
      message: (found) => grew(found, 'host code and data'),
      when: 'For host code',
      remedy: ({ name = 'the library' }) => `Check that ${name} is stripped, and links nothing new statically.`,
    },
    'other-files': {
      message: ({ name, bytesBefore, bytes }) =>
        `Apart from its binaries and GPU code, ${name} grew from ${size(bytesBefore)} to ${size(bytes)}.`,
      when: 'For other files',
      remedy: ({ name = 'the package' }) => `Check that the listed files belong in ${name}.`,
    },
  },
  reference: 'https://clang.llvm.org/docs/ClangOffloadBundler.html#compression-and-decompression',
  onApplications: 'warning',
  compare: ({ pairs, programs, oldBuilds, builds }) => [
    ...[...pairs, ...programs].flatMap(binaryGrowth),
    ...builds.flatMap((build) => {
      const old = oldBuilds.find(({ architecture }) => architecture === build.architecture)
      return old ? otherGrowth(old, build) : []
    }),
  ],
}

function change(before: number, after: number): string {
  return `${size(before)} → ${size(after)}`
}

function binaryGrowth({ before, after, code }: BinaryPair): Observation<Kinds>[] {
  const old = sizeOfBinary(before)
  const now = sizeOfBinary(after)
  // Code that one side does not show would pass for growth.
  if (!old || !now || code?.scope !== 'all') return []
  const bytesBefore = old.hostBytes + totalOf(old.targets).installedBytes
  const bytes = now.hostBytes + totalOf(now.targets).installedBytes
  if (!isLargeGrowth(bytesBefore, bytes)) return []

  const among = (targets: TargetSize[], others: TargetSize[], isIn: boolean): TargetSize[] =>
    targets.filter(({ processor }) => others.some((other) => other.processor === processor) === isIn)
  const names = (targets: TargetSize[]): string[] => targets.map(({ processor }) => processor)
  const added = among(now.targets, old.targets, false)
  const dropped = among(old.targets, now.targets, false)
  const kept = among(now.targets, old.targets, true)
  const was = totalOf(among(old.targets, now.targets, true))
  const is = totalOf(kept)
  // What today's code would take, were it compressed as well as before.
  const asBefore = Math.min(is.installedBytes, (is.unpackedBytes * was.installedBytes) / (was.unpackedBytes || 1))
  const causes: [keyof Kinds, number][] = [
    ['more-targets', totalOf(added).installedBytes - totalOf(dropped).installedBytes],
    ['more-code', asBefore - was.installedBytes],
    ['less-compression', is.installedBytes - asBefore],
    ['host-code', now.hostBytes - old.hostBytes],
  ]
  const [kind, causeBytes] = causes.reduce((most, each) => (each[1] > most[1] ? each : most))
  const kernels = (all: TargetCode[]): string => {
    const own = all.filter(({ target }) => names(kept).includes(processorOf(target)))
    return figure(sum(own, (each) => each.kernels.count))
  }
  const details = [
    added[0] && `Added ${listed(names(added))}: ${size(totalOf(added).installedBytes)}`,
    dropped[0] && `Dropped ${listed(names(dropped))}: ${size(totalOf(dropped).installedBytes)}`,
    kept[0] && `Kept ${listed(names(kept), 3)}: ${change(was.installedBytes, is.installedBytes)}`,
    [was, is].some((each) => each.unpackedBytes > each.installedBytes) &&
      `Their code, unpacked: ${change(was.unpackedBytes, is.unpackedBytes)}`,
    kept[0] && code.kernelsKnown && `Their kernels: ${kernels(code.before)} → ${kernels(code.after)}`,
    `Host code and data: ${change(old.hostBytes, now.hostBytes)}`,
  ]
  return [
    {
      subject: subjectOf(after),
      kind,
      fields: { name: after.name, bytesBefore, bytes, causeBytes: Math.round(causeBytes) },
      targets: kind === 'more-targets' ? names(added) : [],
      seen: [seen(after.name, 'size', `bytes <=${bytes}`)],
      details: details.filter((line) => typeof line === 'string'),
    },
  ]
}

function otherBytes({ sizes, binaries }: AttributedBuild): number | null {
  const sideFiles = targetSizesIn(sizes?.parts.filter(({ kind }) => kind === 'side-files') ?? [])
  return sizes && sizes.installedBytes - totalOf(sideFiles).installedBytes - sum(binaries, ({ bytes }) => bytes ?? 0)
}

function otherGrowth(old: AttributedBuild, build: AttributedBuild): Observation<Kinds>[] {
  const bytesBefore = otherBytes(old)
  const bytes = otherBytes(build)
  if (bytesBefore === null || bytes === null || !isLargeGrowth(bytesBefore, bytes)) return []
  const earlier = new Map(old.installation?.files.items().map((file) => [file.name, file.size]))
  const counted = new Set([...build.binaries, ...build.sideCode.flatMap(({ files }) => files)].map(({ path }) => path))
  const files = (build.installation?.files.items() ?? [])
    .map((file) => ({ path: file.name, was: earlier.get(file.name) ?? 0, is: file.size ?? 0 }))
    .filter(({ path, was, is }) => is > was && !counted.has(path) && !path.includes('gfx'))
    .sort((a, b) => b.is - b.was - (a.is - a.was))
  return [
    {
      subject: packageSubject(build),
      kind: 'other-files',
      fields: { name: build.name, bytesBefore, bytes, causeBytes: bytes - bytesBefore },
      seen: [seen(build.name, 'size', `bytes <=${bytes}`)],
      details: files.slice(0, MOST_FILES).map(({ path, was, is }) => `${path}: ${change(was, is)}`),
    },
  ]
}
