import type { Comparison } from '../drift/comparison'
import { knownComponent } from '../rocm/components'
import { dwarfDrift } from '../drift/types/dwarf-drift'
import { headerPackages, untiedHeaderPackages } from '../release/headers/header-packages'
import { apiOf } from '../release/headers/library-api'
import { dwarfOf } from '../release/headers/library-dwarf'
import type { Member, Stack } from '../release/stack'
import { headerDrift } from '../drift/types/type-drift'
import { notCheckedFor, type NotChecked } from '../checks/check'
import { distinct, groupBy } from '../collections'
import { counted, listed } from '../words'

/** Why a side has no types for a library, in words that complete "Type layouts, since…". Null if it has them. */
function whyNoTypes(stack: Stack, member: Member, side: string): string | null {
  const { fitting, stale } = headerPackages(stack, member)
  const { packages, failures } = apiOf(stack, member)
  if (packages.length > 0) return null
  if (failures[0]) return `no header of theirs in ${side} could be read. ${failures[0].error}`
  if (fitting.some(({ api }) => !api)) return `their headers in ${side} were not parsed. Ingest its packages again.`
  if (fitting.length > 0) return `no header in ${side} declares their exports.`
  if (stale.length > 0) return `${side} holds their headers only at another version.`
  const strays = untiedHeaderPackages(stack).filter(
    ({ component, links }) => links.length === 0 && knownComponent(component) === null,
  )
  if (strays.length > 0) {
    const names = listed(distinct(strays.map(({ name }) => name)), 3)
    return `nothing ties them to the headers in ${side} (${names}). Add their development packages, or give both one name under \`components\` in the policy.`
  }
  return `${side} holds no headers for them. Add the development packages.`
}

/** Headers that failed while others of the library were read. */
function failedHeaders(stack: Stack, members: Member[], side: string): NotChecked[] {
  const apis = members.map((member) => apiOf(stack, member)).filter(({ packages }) => packages.length > 0)
  const failures = distinct(apis.flatMap((api) => api.failures))
  return [...groupBy(failures, ({ error }) => error)].flatMap(([error, same]) =>
    notCheckedFor(
      'headers',
      `Headers in ${side} that did not parse. ${error}`,
      same.map(({ header }) => header),
    ),
  )
}

function failedDwarf(stack: Stack, members: Member[], side: string): NotChecked[] {
  return [...groupBy(members, (member) => dwarfOf(stack, member)?.failure)].flatMap(([failure, same]) =>
    failure
      ? notCheckedFor(
          'dwarf',
          `DWARF in ${side} that was not read. ${failure}`,
          same.map(({ name }) => name),
        )
      : [],
  )
}

function leftOutOf({ before, after, pairs }: Comparison): NotChecked[] {
  const members = pairs.map((pair) => pair.before)
  const undescribed = pairs.flatMap((pair) => {
    const count = dwarfDrift(before, pair.before, after, pair.after)?.undescribed.length
    return count ? `${pair.after.name} (${counted(count, 'export')})` : []
  })
  const undeclared = pairs.flatMap((pair) => {
    const byDwarf = dwarfDrift(before, pair.before, after, pair.after)
    return headerDrift(before, pair.before, after, pair.after)
      .undescribed.filter((name) => !byDwarf || byDwarf.undescribed.includes(name))
      .map((name) => `${pair.after.name}: ${name}`)
  })
  return [
    ...failedHeaders(before, members, 'the baseline'),
    ...notCheckedFor(
      'headers',
      'The types behind exports that headers name, but that one side declares only in a skipped header, under a condition, as a template or not at all.',
      undeclared,
    ),
    ...failedDwarf(before, members, 'the baseline'),
    ...notCheckedFor('dwarf', 'The types behind exports that neither headers nor DWARF describe.', undescribed),
  ]
}

/** The libraries whose types were not compared, by reason, and the headers and DWARF that were left out. */
export function uncheckedTypes(stack: Stack, comparison: Comparison | null): NotChecked[] {
  const libraries = stack.members.filter(({ isLibrary }) => isLibrary)
  const reasonFor = (member: Member): string | null => {
    const pair = comparison?.pairs.find(({ after }) => after === member)
    // Headers are parsed only for a comparison. Without one, all drift is listed as not checked.
    if (!comparison || !pair) {
      const hasTypes = headerPackages(stack, member).fitting.length > 0 || dwarfOf(stack, member)?.failure === null
      return hasTypes ? null : whyNoTypes(stack, member, 'the release')
    }
    const { failure } = headerDrift(comparison.before, pair.before, stack, member)
    if (failure) return `the comparison of their headers was given up: ${failure}.`
    return pair.types()
      ? null
      : (whyNoTypes(stack, member, 'the release') ?? whyNoTypes(comparison.before, pair.before, 'the baseline'))
  }
  return [
    ...[...groupBy(libraries, reasonFor)].flatMap(([reason, same]) =>
      reason
        ? notCheckedFor(
            'type-layouts',
            `Type layouts, since ${reason}`,
            same.map(({ name }) => name),
          )
        : [],
    ),
    ...failedHeaders(stack, libraries, 'the release'),
    ...failedDwarf(stack, libraries, 'the release'),
    ...(comparison ? leftOutOf(comparison) : []),
  ]
}
