import { posix } from 'node:path'
import { componentOfFolder, knownComponent, packageComponent } from '@/lib/rocm/components'
import type { Rebuild } from '@/lib/facts'
import { sortedTargets } from '@/lib/rocm/targets'
import { byPath, compareText, groupBy, sortedDistinct } from '@/lib/collections'
import { addressesMoved, compareDigests } from './compare-digests'
import type { Digest } from './digest'
import type { FileDigest, PackageDigest } from './package-digest'

const NOT_RUN = 'Code is compared and not run: a difference in content may or may not change what it computes.'
const DEBUG_BY_STRINGS = 'Debug information in GPU code is compared only by its strings.'
const HOST_BY_SECTION = 'Host code is compared by section, so functions that only changed places count as content.'
const HOST_MOVED =
  'The size of the GPU code or of the symbol names changed, which moves host addresses, so host code was compared only by its symbols, strings and section sizes.'

/** A library with the side files that belong to it. */
interface Unit {
  library: string
  component: string
  files: FileDigest[]
}

/** One result for each library that differs. */
export function comparePackages(before: PackageDigest, after: PackageDigest): Rebuild[] {
  const oldUnits = unitsOf(before)
  const newUnits = unitsOf(after)
  return [...new Map([...oldUnits, ...newUnits])]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, unit]) => compareUnit(unit, oldUnits.get(key)?.files ?? [], newUnits.get(key)?.files ?? []))
    .filter(({ targets, host }) => targets.length > 0 || host !== null)
}

/** Side files go with their component's first library, or stand for it where it is in another package. */
function unitsOf({ info, files }: PackageDigest): Map<string, Unit> {
  const ofPackage = packageComponent(info.name, info.manifest?.source)
  const sorted = files.toSorted(byPath)
  const units = new Map<string, Unit>()
  for (const file of sorted.filter(({ library }) => library !== null)) {
    const library = posix.basename(file.path)
    const name = file.library?.soname ?? library
    const unit = units.get(name) ?? { library, component: knownComponent(name) ?? ofPackage, files: [] }
    units.set(name, { ...unit, files: [...unit.files, file] })
  }
  const sideFiles = sorted.filter(({ library }) => library === null)
  for (const [component, group] of groupBy(sideFiles, ({ path }) => componentOfFolder(path) ?? ofPackage)) {
    const owner = [...units.values()].find((unit) => unit.component === component)
    if (owner) owner.files = owner.files.concat(group)
    else units.set(component, { library: component, component, files: group })
  }
  return units
}

function compareUnit({ library, component }: Unit, before: FileDigest[], after: FileDigest[]): Rebuild {
  const hostsOf = (files: FileDigest[]): Digest[] => files.flatMap((file) => file.library?.host ?? [])
  const codeOf = (files: FileDigest[], id: string): Digest[] =>
    files.flatMap(({ code }) => code.filter(({ target }) => target === id).map(({ digest }) => digest))
  const both = [...before, ...after]
  const targets = sortedTargets(both.flatMap(({ code }) => code.map(({ target }) => target))).flatMap((id) => {
    const difference = compareDigests(codeOf(before, id), codeOf(after, id))
    return difference ? [{ id, ...difference }] : []
  })
  const host = compareDigests(hostsOf(before), hostsOf(after))
  const damaged = sortedDistinct(
    both.flatMap(({ path, damage }) => (damage ? `Damaged GPU code in ${path} was not compared.` : [])),
  )
  const hostRemark = addressesMoved(hostsOf(before), hostsOf(after)) ? [HOST_MOVED] : host ? [HOST_BY_SECTION] : []
  const unchecked = [NOT_RUN, DEBUG_BY_STRINGS, ...hostRemark, ...damaged]
  return { library, component, evidence: 'measured', partial: damaged.length > 0, targets, host, unchecked }
}
