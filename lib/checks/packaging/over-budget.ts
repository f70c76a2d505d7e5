import { oncePer } from '../../collections'
import type { Build, Sizes, TargetSize } from '../../facts'
import { globMatcher } from '../../glob'
import type { Budget, Policy } from '../../policy'
import { targetSizesIn, totalOf } from '../../release/sizes'
import { figure, listed, size } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import { seen } from '../seen'
import type { Named } from '../wording'

/** For targets, `bytes` is the largest one's. */
type Excess = Named & { bytes: number; budget: number }

const rulesOf = oncePer(({ budgets }: Policy) =>
  Object.entries(budgets).map(([glob, budget]) => ({ glob, matches: globMatcher(glob), budget })),
)

/** For each limit, a package's own name outranks its source's, and either outranks a pattern. */
function budgetOf(policy: Policy, { name, manifest: { source } }: Build): Budget {
  const rank = ({ glob }: { glob: string }): number => [source, name].lastIndexOf(glob)
  const rules = rulesOf(policy).filter(({ matches }) => matches(name) || (source !== null && matches(source)))
  const lowest = (limit: keyof Budget): number | undefined => {
    const stating = rules.filter(({ budget }) => budget[limit] !== undefined)
    const closest = stating.filter((rule) => stating.every((other) => rank(other) <= rank(rule)))
    return closest[0] && Math.min(...closest.map(({ budget }) => budget[limit] ?? Infinity))
  }
  return { installed: lowest('installed'), download: lowest('download'), perTarget: lowest('perTarget') }
}

/** The budget of `image` is for all of it. */
function budgetedSizes({ sizes }: Build): (Omit<Sizes, 'parts'> & { targets: TargetSize[] }) | null {
  return sizes && (sizes.image ?? { ...sizes, targets: targetSizesIn(sizes.parts) })
}

function over({ bytes, budget }: Excess): string {
  return `${size(bytes - budget)} over its budget of ${size(budget)}`
}

function shrink({ name = 'the package' }: Partial<Named>): string {
  return `Shrink ${name}, or raise its entry under \`budgets\` in the policy. \`rocm-health sizes\` shows what each target costs.`
}

export const overBudget: StateCheck<Record<'installed' | 'download' | 'per-target', Excess>> = {
  id: 'over-budget',
  title: 'Over its size budget',
  severity: 'blocker',
  explanation: 'The package, its download or one target in it is larger than `budgets` in the policy allows.',
  kinds: {
    download: {
      message: (found) => `${found.name} is ${size(found.bytes)} to download, ${over(found)}.`,
      remedy: shrink,
    },
    installed: { message: (found) => `${found.name} installs ${size(found.bytes)}, ${over(found)}.`, remedy: shrink },
    'per-target': {
      message: ({ name, targets, bytes, budget }) =>
        `${name} installs up to ${size(bytes)} for ${listed(targets)}, and its budget is ${size(budget)} a target.`,
      remedy: shrink,
    },
  },
  reference: 'https://docs.pypi.org/project-management/storage-limits/',
  onApplications: 'blocker',
  inspect({ policy }, build) {
    const { name } = build
    const sizes = rulesOf(policy).length > 0 && budgetedSizes(build)
    if (!sizes) return []
    const { installed, download, perTarget = Infinity } = budgetOf(policy, build)
    const targets = sizes.targets.toSorted((a, b) => b.installedBytes - a.installedBytes)
    const large = targets.filter(({ installedBytes }) => installedBytes > perTarget)
    const limits = [
      { kind: 'download', bytes: sizes.downloadBytes ?? 0, budget: download ?? Infinity },
      { kind: 'installed', bytes: sizes.installedBytes, budget: installed ?? Infinity },
      { kind: 'per-target', bytes: large[0]?.installedBytes ?? 0, budget: perTarget },
    ] as const
    const broken = limits.filter(({ bytes, budget }) => bytes > budget)
    if (!broken[0]) return []
    const { kind, ...fields } = broken[0]
    return [
      {
        subject: packageSubject(build),
        kind,
        fields: { name, ...fields },
        targets: large.map(({ processor }) => processor),
        seen: broken.map((limit) => seen(name, 'size', `${limit.kind} <=${limit.bytes}`)),
        details: [
          ...broken.map((limit) => `${limit.kind}: ${figure(limit.bytes)} bytes, of ${figure(limit.budget)} allowed`),
          `Shared by all GPUs: ${size(sizes.installedBytes - totalOf(targets).installedBytes)} installed`,
          ...targets.map(
            (each) =>
              `${each.processor}: ${each.estimatedBytes > 0 ? 'about ' : ''}${size(each.installedBytes)} installed`,
          ),
        ],
      },
    ]
  },
  notChecked({ policy }, build) {
    const budget = budgetOf(policy, build)
    const isSet = Object.values(budget).some((limit) => limit !== undefined)
    return [
      ...skipped('unsized', isSet && !build.sizes ? [build.name] : []),
      ...skipped(
        'no-download',
        budget.download !== undefined && budgetedSizes(build)?.downloadBytes === null ? [build.name] : [],
      ),
    ]
  },
}
