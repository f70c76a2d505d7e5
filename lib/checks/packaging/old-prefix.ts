import { distinct, oncePer, sum } from '../../collections'
import { derived } from '../../memo'
import type { AttributedBuild } from '../../release/attribution'
import { isSystemPackage } from '../../release/installing/places'
import { satisfying } from '../../release/installing/relations'
import { gathered, type Stack } from '../../release/stack'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

/** AMD's `opt/rocm-6.4.1`, and TheRock's `opt/rocm/core-7.11`. */
const VERSIONED_PREFIX = /^opt\/rocm(\/core-|[^/\d]*)\d[^/]*/

const prefixesOf = oncePer((build: AttributedBuild) =>
  distinct((build.installation?.files.names() ?? []).flatMap((path) => VERSIONED_PREFIX.exec(path)?.[0] ?? [])),
)

const prefixed = gathered((_, build) => (isSystemPackage(build) && prefixesOf(build)[0] ? [build] : []))

/** That of rocm-core, or else of most packages. */
const usualPrefix = derived((stack: Stack): string | undefined => {
  const packages = prefixed(stack)
  const share = (prefix: string): number =>
    sum(packages, (build) =>
      prefixesOf(build).includes(prefix) ? (build.component === 'rocm-core' ? packages.length : 1) : 0,
    )
  return distinct(packages.flatMap(prefixesOf)).sort(
    (a, b) => share(b) - share(a) || b.localeCompare(a, 'en', { numeric: true }),
  )[0]
})

function choicesOf(stack: Stack, build: AttributedBuild): AttributedBuild[][] {
  return build.manifest.dependencies.map((relation) => satisfying(stack, relation, build))
}

/** Versions that stand side by side can provide the same name, and then each is content with its own. */
const needsElsewhere = derived((stack: Stack, build: AttributedBuild): AttributedBuild[] =>
  choicesOf(stack, build)
    .filter((choices) => !choices.some((each) => prefixesOf(each).some((prefix) => prefixesOf(build).includes(prefix))))
    .flat(),
)

type Kinds = { 'other-prefix': Named & { others: string[]; prefix: string } }

export const oldPrefix: StateCheck<Kinds> = {
  id: 'old-prefix',
  title: 'Package under another prefix',
  severity: 'blocker',
  explanation:
    'The package installs under a versioned prefix, such as /opt/rocm-6.4.0, and the packages that it depends on under another. It finds neither their libraries nor their headers, and /opt/rocm leads to only one of the two.',
  kinds: {
    'other-prefix': {
      message: ({ name, items, others, prefix }) =>
        `${name} installs under /${listed(items)}, and ${listed(others, 3)} under ${prefix}.`,
      remedy: ({ name = 'the package', prefix = "the release's prefix" }) => `Rebuild ${name} for ${prefix}.`,
    },
  },
  reference: 'https://rocm.docs.amd.com/en/latest/conceptual/file-reorg.html',
  inspect(stack, build) {
    const own = isSystemPackage(build) ? prefixesOf(build) : []
    const isUsual = (each: AttributedBuild): boolean => prefixesOf(each).some((prefix) => prefix === usualPrefix(stack))
    if (own.length === 0 || isUsual(build)) return []
    const tied = prefixed(stack).filter(
      (other) =>
        isUsual(other) &&
        (needsElsewhere(stack, build).includes(other) || needsElsewhere(stack, other).includes(build)),
    )
    const hasOwnKind = choicesOf(stack, build)
      .flat()
      .some((other) => other.component === 'rocm-core' && !isUsual(other))
    if (tied.length === 0 || hasOwnKind) return []
    const fields = { name: build.name, others: tied.map(({ name }) => name), prefix: `/${usualPrefix(stack)}` }
    return [{ subject: packageSubject(build), kind: 'other-prefix', fields, items: own }]
  },
}
