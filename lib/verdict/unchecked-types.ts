import { skipped, type Side, type Skipped } from '../checks/not-checked'
import type { Comparison } from '../drift/comparison'
import { dwarfDrift } from '../drift/types/dwarf-drift'
import { headerDrift, typeDrift } from '../drift/types/type-drift'
import type { Member } from '../release/binaries'
import { headerPackages, isUntied } from '../release/headers/header-packages'
import { apiOf } from '../release/headers/library-api'
import { dwarfOf } from '../release/headers/library-dwarf'
import { gathered, type Stack } from '../release/stack'
import { knownComponent } from '../rocm/components'
import { counted } from '../words'

const strayHeaders = gathered((stack, build) =>
  isUntied(stack, build) && build.links.length === 0 && knownComponent(build.component) === null ? [build.name] : [],
)

/** Why a side has no types for a library. Empty if it has them. */
function whyNoTypes(stack: Stack, member: Member, side: Side, items: string[] = [member.name]): Skipped[] {
  const { fitting, stale } = headerPackages(stack, member)
  const { packages, failures } = apiOf(stack, member)
  if (packages.length > 0) return []
  if (failures[0]) return skipped('types-failed-headers', items, { side, error: failures[0].error })
  if (fitting.some(({ api }) => !api)) return skipped('types-unparsed-headers', items, { side })
  if (fitting.length > 0) return skipped('types-undeclared', items, { side })
  if (stale.length > 0) return skipped('types-other-version', items, { side })

  return [...skipped('types-no-headers', items, { side }), ...skipped('untied-headers', strayHeaders(stack), { side })]
}

/** Headers that failed while others of the library were read. */
function failedHeaders(stack: Stack, members: Member[], side: Side): Skipped[] {
  return members
    .map((member) => apiOf(stack, member))
    .flatMap(({ packages, failures }) => (packages.length > 0 ? failures : []))
    .flatMap(({ header, error }) => skipped('failed-headers', [header], { side, error }))
}

function failedDwarf(stack: Stack, members: Member[], side: Side): Skipped[] {
  return members.flatMap((member) => {
    const error = dwarfOf(stack, member)?.failure
    return error ? skipped('failed-dwarf', [member.name], { side, error }) : []
  })
}

function leftOutOf(comparison: Comparison): Skipped[] {
  const { before, pairs } = comparison
  const members = pairs.map((pair) => pair.before)
  const undescribed = pairs.flatMap((pair) => {
    const count = dwarfDrift(comparison, pair)?.undescribed.length
    return count ? `${pair.after.name} (${counted(count, 'export')})` : []
  })
  const undeclared = pairs.flatMap((pair) => {
    const byDwarf = dwarfDrift(comparison, pair)
    return headerDrift(comparison, pair)
      .undescribed.filter((name) => !byDwarf || byDwarf.undescribed.includes(name))
      .map((name) => `${pair.after.name}: ${name}`)
  })
  return [
    ...failedHeaders(before, members, 'baseline'),
    ...skipped('undeclared-exports', undeclared),
    ...failedDwarf(before, members, 'baseline'),
    ...skipped('undescribed-exports', undescribed),
  ]
}

/** The libraries whose types were not compared, by reason, and the headers and DWARF that were left out. */
export function uncheckedTypes(stack: Stack, members: Member[], comparison: Comparison | null): Skipped[] {
  const libraries = members.filter(({ isLibrary }) => isLibrary)
  const reasonFor = (member: Member): Skipped[] => {
    const pair = comparison?.pairs.find(({ after }) => after === member)
    // Headers are parsed only for a comparison. Without one, all drift is listed as not checked.
    if (!comparison || !pair) {
      const hasTypes = headerPackages(stack, member).fitting.length > 0 || dwarfOf(stack, member)?.failure === null
      return hasTypes ? [] : whyNoTypes(stack, member, 'release')
    }
    const { failure } = headerDrift(comparison, pair)
    if (failure) return skipped('types-given-up', [member.name], { cause: failure })
    if (typeDrift(comparison, pair)) return []
    const own = whyNoTypes(stack, member, 'release')
    return own.length > 0 ? own : whyNoTypes(comparison.before, pair.before, 'baseline', [member.name])
  }
  return [
    ...libraries.flatMap(reasonFor),
    ...failedHeaders(stack, libraries, 'release'),
    ...failedDwarf(stack, libraries, 'release'),
    ...(comparison ? leftOutOf(comparison) : []),
  ]
}
