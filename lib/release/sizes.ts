import { distinct, sortedGroups, sum } from '../collections'
import type { Sizes, TargetSize } from '../facts'
import { compareTargets } from '../rocm/targets'
import type { AttributedBuild } from './attribution'
import type { Consumer } from './binaries'

export type Amounts = Omit<TargetSize, 'processor'>

export function totalOf(sizes: Amounts[]): Amounts {
  return {
    installedBytes: sum(sizes, (each) => each.installedBytes),
    estimatedBytes: sum(sizes, (each) => each.estimatedBytes),
    unpackedBytes: sum(sizes, (each) => each.unpackedBytes),
    downloadBytes: sum(sizes, (each) => each.downloadBytes),
  }
}

export function sizesByProcessor(sizes: TargetSize[]): TargetSize[] {
  return sortedGroups(sizes, ({ processor }) => processor, compareTargets).map(([processor, own]) => ({
    processor,
    ...totalOf(own),
  }))
}

export function targetSizesIn(parts: Sizes['parts']): TargetSize[] {
  return sizesByProcessor(parts.flatMap(({ targets }) => targets))
}

/** A library or a program with its side files, in whichever package they are. */
export interface BinarySize {
  hostBytes: number
  targets: TargetSize[]
}

/** Null where a package that holds a part of it has no sizes. */
export function sizeOfBinary({ build, file, side }: Consumer): BinarySize | null {
  if (!build.sizes || side.some((each) => !each.build.sizes)) return null
  const own = build.sizes.parts.filter(({ kind, path }) => kind === 'binary' && path === file.path)
  const beside = side.flatMap(({ build: { sizes }, code }) =>
    (sizes?.parts ?? []).filter(
      ({ kind, component, kernelName }) =>
        kind === 'side-files' && component === code.component && kernelName === code.kernelName,
    ),
  )
  return {
    hostBytes: (file.bytes ?? 0) - totalOf(targetSizesIn(own)).installedBytes,
    targets: targetSizesIn([...own, ...distinct(beside)]),
  }
}

const LEAST_GROWTH = { bytes: 10e6, share: 0.25 }

export function isLargeGrowth(before: number, after: number): boolean {
  return after - before >= Math.max(LEAST_GROWTH.bytes, before * LEAST_GROWTH.share)
}

/** What one component takes of one package. */
export interface ComponentSize {
  name: string
  component: string
  /** Null where the package has no sizes. */
  installedBytes: number | null
  downloadBytes: number
  targets: TargetSize[]
}

/** A wheel or a folder can hold many components. Each gets its binaries and side files, and the package's own the rest. */
export function componentSizes({ name, component: own, sizes, binaries }: AttributedBuild): ComponentSize[] {
  const components = distinct([own, ...[...binaries, ...(sizes?.parts ?? [])].map((each) => each.component)])
  if (!sizes)
    return components.map((component) => ({ name, component, installedBytes: null, downloadBytes: 0, targets: [] }))
  const sharedBytes = sizes.installedBytes - totalOf(targetSizesIn(sizes.parts)).installedBytes
  const sharedDownload =
    (sizes.downloadBytes ?? sizes.installedBytes) - totalOf(targetSizesIn(sizes.parts)).downloadBytes
  const hostBytesOf = (isMeant: (part: { component: string }) => boolean): number =>
    sum(binaries.filter(isMeant), ({ bytes }) => bytes ?? 0) -
    totalOf(targetSizesIn(sizes.parts.filter((part) => part.kind === 'binary' && isMeant(part)))).installedBytes
  return components.map((component) => {
    const targets = targetSizesIn(sizes.parts.filter((part) => part.component === component))
    const shared =
      component === own
        ? sharedBytes - hostBytesOf((part) => part.component !== own)
        : hostBytesOf((part) => part.component === component)
    return {
      name,
      component,
      installedBytes: shared + totalOf(targets).installedBytes,
      downloadBytes: Math.round(sharedDownload * (shared / (sharedBytes || 1))) + totalOf(targets).downloadBytes,
      targets,
    }
  })
}
