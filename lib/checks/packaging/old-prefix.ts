import type { AttributedBuild } from '../../release/attribution'
import { isSystemPackage } from '../../release/installing/places'
import { satisfying } from '../../release/installing/relations'
import { distinct, oncePer } from '../../collections'
import { listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

/** AMD's `opt/rocm-6.4.1`, and TheRock's `opt/rocm/core-7.11`. */
const VERSIONED_PREFIX = /^opt\/rocm(\/core-|[^/\d]*)\d[^/]*/

const prefixesOf = oncePer((build: AttributedBuild) =>
  distinct((build.installation?.files.names() ?? []).flatMap((path) => VERSIONED_PREFIX.exec(path)?.[0] ?? [])),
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
  inspect(stack) {
    const packages = stack.builds.filter(isSystemPackage)
    const share = (prefix: string): number =>
      packages
        .filter((build) => prefixesOf(build).includes(prefix))
        .reduce((total, { component }) => total + (component === 'rocm-core' ? packages.length : 1), 0)
    const [usual] = distinct(packages.flatMap(prefixesOf)).sort(
      (a, b) => share(b) - share(a) || b.localeCompare(a, 'en', { numeric: true }),
    )
    const needs = (build: AttributedBuild): AttributedBuild[] =>
      build.manifest.dependencies.flatMap((relation) => satisfying(stack, relation, build.format))
    // Versions that stand side by side can provide the same name, and then each is content with its own.
    const needsElsewhere = oncePer((build: AttributedBuild): AttributedBuild[] =>
      build.manifest.dependencies
        .map((relation) => satisfying(stack, relation, build.format))
        .filter(
          (choices) => !choices.some((each) => prefixesOf(each).some((prefix) => prefixesOf(build).includes(prefix))),
        )
        .flat(),
    )
    const isUsual = (build: AttributedBuild): boolean => prefixesOf(build).some((prefix) => prefix === usual)
    return packages.flatMap((build) => {
      const own = prefixesOf(build)
      const tied = packages.filter(
        (other) => isUsual(other) && (needsElsewhere(build).includes(other) || needsElsewhere(other).includes(build)),
      )
      const hasOwnKind = needs(build).some((other) => other.component === 'rocm-core' && !isUsual(other))
      if (own.length === 0 || isUsual(build) || tied.length === 0 || hasOwnKind) return []
      return {
        subject: packageSubject(build),
        kind: 'other-prefix',
        fields: { name: build.name, others: tied.map(({ name }) => name), prefix: `/${usual}` },
        items: own,
      }
    })
  },
}
