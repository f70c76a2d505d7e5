import { distinct } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { AttributedBuild } from '../../release/attribution'
import type { Consumer } from '../../release/binaries'
import { breaksOf } from '../../release/loading/load-faults'
import { faultyExtrasOf, installabilityOf, isRefused, type Reason } from '../../release/solving/installability'
import { demandsOf } from '../../release/solving/rules'
import { isSolvable, partsOf, systemOf } from '../../release/solving/supply'
import { consumersIn, type Stack } from '../../release/stack'
import { packageComponent } from '../../rocm/components'
import { listed } from '../../words'
import { packageSubject, subjectOf, type Observation, type Observed, type StateCheck, type Subject } from '../check'
import { skipped } from '../not-checked'
import { availableFor, causeOf, lineOf, MOST_DETAILS, type Fault, type Kinds } from './uninstallable-reasons'

const UNRESOLVED = 'dependency-unresolved'

function sentence({ name, chain, hasChoices, pythons = [] }: Fault, last: string[], ending: string): string {
  const links =
    chain.length > 5 ? [...chain.slice(0, 2), `${chain.length - 4} more in turn`, ...chain.slice(-2)] : chain
  const clauses = [...links.map((relation) => `needs ${relation}`), ...last]
  const where = pythons.length > 0 ? ` with Python ${listed(pythons, 5)}` : ''
  return `${name} cannot be installed${where}: it ${clauses.join(', which ')}${ending}.${hasChoices ? ' Every other choice fails too.' : ''}`
}

export const uninstallable: StateCheck<Kinds> = {
  id: 'uninstallable',
  title: 'Package cannot be installed',
  severity: 'blocker',
  explanation:
    "No choice of packages meets all of a package's dependencies and conflicts, so the package manager refuses it. A name outside ROCm counts as given, unless a source's index says otherwise. In a partial release so does every package that is absent. An application is reported only where ROCm is part of the cause. It is a warning if a wheel installs with at least half of the Python versions that it supports. An extra of a wheel that fails by itself is a warning.",
  kinds: {
    'other-version': {
      when: 'If the release has another version',
      message: (fault) =>
        sentence(fault, [`needs ${fault.relation}`], `; the release has ${listed(fault.available, 3)}`),
      remedy: ({ relation = 'the version that is needed', by = 'the package' }) =>
        `Add ${relation} to the release, or rebuild ${by} against the version that it has.`,
    },
    absent: {
      when: 'If it has none',
      message: (fault) => sentence(fault, [`needs ${fault.relation}`], ', which nothing in the release provides'),
      remedy: ({ relation = 'the dependency' }) =>
        `Add ${relation} to the release. If another repository has it, use \`provided\` in the policy.`,
    },
    conflict: {
      when: 'For a conflict',
      message: (fault) =>
        sentence(
          fault,
          [`${fault.verb} ${fault.relation}`],
          fault.others.every((each) => each.startsWith(`${fault.name} `))
            ? ''
            : `, and it cannot do without ${listed(fault.others)}`,
        ),
      remedy: ({ by = 'the package that states it', others = ['the other'] }) =>
        `Bring ${by} and ${listed(others)} to versions that go together.`,
    },
    'two-versions': {
      when: 'If it needs two versions of one package',
      message: (fault) => sentence(fault, [], `, and so ${fault.by} at both ${listed(fault.versions)}`),
      remedy: ({ name = 'it', by = 'that package' }) =>
        `Rebuild ${name} and what it needs against one version of ${by}.`,
    },
    'two-ranges': {
      when: 'If no version meets two dependencies',
      message: (fault) => sentence(fault, [`needs ${fault.relation}`], `, while ${fault.other} needs ${fault.against}`),
      remedy: ({ by = 'the package', other = 'the other' }) =>
        `Rebuild ${by} and ${other} against one version of what they both need.`,
    },
    loop: {
      when: 'For a loop through Pre-Depends',
      message: (fault) =>
        sentence(
          fault,
          [`pre-depends on ${fault.relation}`],
          `, which cannot be set up before ${fault.by} is unpacked`,
        ),
      remedy: ({ by = 'the package', relation = 'the relation' }) =>
        `Move ${relation} to the Depends of ${by}, or drop the dependency that leads back to ${by}.`,
    },
    'other-machine': {
      when: 'For a wheel of another Python or platform',
      message: (fault) =>
        sentence(fault, [`is only built for ${fault.tags}`], `, while ${fault.other} is for ${fault.otherTags}`),
      remedy: ({ by = 'the wheel', other = 'the other' }) =>
        `Build ${by} and ${other} for the same Python and platform.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-relationships.html',
  onApplications: 'blocker',
  inspect(stack, build) {
    const refused = installabilityOf(stack, build)
    if (isRefused(refused))
      return ownReasons(stack, build).map((reason) => ({
        ...observed(stack, build, build.name, reason, refused.pythons),
        severity: refused.answer === 'no' ? 'blocker' : 'warning',
        hurts: consumersIn(stack, build),
      }))
    return faultyExtrasOf(stack, build).flatMap(({ extra, found }) =>
      isRefused(found)
        ? found.reasons.map((reason) => ({
            ...observed(stack, build, `${build.name}[${extra}]`, reason, found.pythons),
            severity: 'warning' as const,
          }))
        : [],
    )
  },
  notChecked(stack, build) {
    if (!isSolvable(build)) return []
    const { unread } = demandsOf(stack, partsOf(build)(''), systemOf(build))
    return [
      ...skipped('too-many-choices', installabilityOf(stack, build).answer === 'too-hard' ? [build.name] : []),
      ...skipped(
        'too-many-choices',
        faultyExtrasOf(stack, build).flatMap(({ extra, found }) => (isRefused(found) ? [] : `${build.name}[${extra}]`)),
      ),
      ...skipped(
        'unread-relations',
        unread.map((relation) => `${build.name}: ${relation.slice(0, 200)}`),
      ),
    ]
  },
}

/** A leftover such as libamdhip64-5 must not share a finding, and so its excuse, with libamdhip64-6. */
function ownSubject(build: AttributedBuild): Subject {
  return { ...packageSubject(build), stem: build.name }
}

function observed(
  stack: Stack,
  build: AttributedBuild,
  name: string,
  reason: Reason,
  pythons: string[],
): Observation<Kinds> {
  return {
    subject: ownSubject(build),
    ...causeOf(stack, name, reason, pythons),
    items: distinct(
      reason.proof.flatMap(({ oneOf, relation }) =>
        oneOf.length === 0 ? ecosystemOf(build).relations.namesIn(relation) : [],
      ),
    ),
    details: distinct(reason.proof.map((rule) => lineOf(stack, rule, reason))).slice(0, MOST_DETAILS),
    causes: causesOf(stack, reason),
  }
}

/** The binaries that `dependency-unresolved` reports for the very library whose package is absent. */
function failingToLoad(stack: Stack, build: AttributedBuild, reason: Reason): Consumer[] {
  const { fault } = reason
  if (fault.kind !== 'depends' || stack.policy.severity[UNRESOLVED] === 'off') return []
  if (availableFor(stack, fault, reason).length > 0) return []
  const componentOf = (name: string): string => packageComponent(name, null, stack.componentNames)
  const absent = ecosystemOf(build).relations.plainNamesIn(fault.relation).map(componentOf)
  return consumersIn(stack, build).filter((consumer) =>
    breaksOf(stack, consumer)
      .flatMap(({ stale, lacking }) => [...stale.map(({ name }) => name), ...lacking])
      .some((soname) => absent.includes(componentOf(soname))),
  )
}

function reasonsOf(stack: Stack, build: AttributedBuild): Reason[] {
  const found = installabilityOf(stack, build)
  return isRefused(found) ? found.reasons : []
}

function ownReasons(stack: Stack, build: AttributedBuild): Reason[] {
  return reasonsOf(stack, build).filter((reason) => failingToLoad(stack, build, reason).length === 0)
}

/** The finding of the last package on the chain that cannot be installed by itself either. */
function causesOf(stack: Stack, { chain, fault }: Reason): Observed['causes'] {
  for (const { by } of [...chain, fault].slice(1).reverse()) {
    const reasons = by.build ? reasonsOf(stack, by.build) : []
    const own = reasons.find((each) => each.fault === fault) ?? reasons[0]
    if (!by.build || !own) continue
    const binaries = failingToLoad(stack, by.build, own)
    return binaries.length > 0
      ? binaries.map((each) => ({ check: UNRESOLVED, subject: subjectOf(each) }))
      : [{ check: uninstallable.id, subject: ownSubject(by.build) }]
  }
  return undefined
}
