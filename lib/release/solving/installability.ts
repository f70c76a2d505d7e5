// Whether the package manager can install a package of a release on an empty system, and if not, why.
import { distinct, groupBy } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { derived } from '../../memo'
import type { AttributedBuild } from '../attribution'
import { gathered, type Stack } from '../stack'
import { slotOn } from './multiarch'
import { rangeClashesOn } from './open-ranges'
import { demandsOf, essentialDemands, type Demand } from './rules'
import { refusalOf, TooHard } from './solver'
import { isNamedAsRocm, isSolvable, partsOf, systemOf, type Part } from './supply'
import { loopsOf, misfitsBelow } from './unstated'

/** One reason why a package cannot be installed. */
export interface Reason {
  system: string
  /** The dependencies that lead from the package to `fault`, by the shortest way. */
  chain: Demand[]
  /** The nearest dependency that nothing meets, or the nearest conflict. */
  fault: Demand
  /** All the relations that it takes to rule out every choice, nearest first. */
  proof: Demand[]
}

interface Refused {
  /** `mostly` if it installs with at least half of the Pythons that it is for. */
  answer: 'no' | 'mostly'
  /** The Pythons that refuse it, unless all do. */
  pythons: string[]
  /** Each would stay if those before it were mended. */
  reasons: Reason[]
}

export type Installability = { answer: 'yes' | 'too-hard' } | Refused

const YES: Installability = { answer: 'yes' }
const TOO_HARD: Installability = { answer: 'too-hard' }
const MOST_FAULTS = 30
const MOST_EXTRAS = 200
/** As torch pins `pytorch-triton-rocm==3.3.0`, or `triton==3.4.0+rocm7.0`. */
const BUILT_FOR_ROCM = /^[^;]*[-_+.]rocm(?![a-z])/

function explained(root: Part, rules: Demand[], system: string): Reason {
  const byOwner = groupBy(rules, ({ by }) => by)
  const chains = new Map<Part, Demand[]>([[root, []]])
  const proof: Demand[] = []
  for (const [part, chain] of chains) {
    for (const rule of byOwner.get(part) ?? []) {
      proof.push(rule)
      for (const next of rule.oneOf) if (!chains.has(next)) chains.set(next, [...chain, rule])
    }
  }
  // Every refusal ends in a rule that leaves no choice.
  const fault = proof.find(({ oneOf }) => oneOf.length === 0) as Demand
  return { system, chain: chains.get(fault.by) ?? [], fault, proof }
}

function solved(stack: Stack, build: AttributedBuild, system: string, extra: string): Installability {
  const { format } = build
  const { namesIn } = ecosystemOf(build).relations
  const root = partsOf(build)(extra)
  const solve = (rulesOf: (part: Part) => Demand[]): Demand[] | null =>
    refusalOf<Part, Demand>(root, {
      rulesOf,
      slotOf: slotOn(system),
      clash: (by, other) => ({ by, kind: 'clash', relation: by.of.name, given: [by, other], oneOf: [] }),
    })
  const essential = essentialDemands(stack, root, system)
  const misfits = misfitsBelow(stack, root, system)
  const rangeClashes = rangeClashesOn(stack, system)
  const all = (part: Part): Demand[] => {
    const { rules } = demandsOf(stack, part, system)
    const loops = part.of.relations.preDepends.length > 0 ? loopsOf(stack, part, system) : []
    const more = [...(misfits.get(part) ?? []), ...rangeClashes(part), ...(part === root ? essential : [])]
    return loops.length + more.length === 0 ? rules : [...loops, ...rules, ...more]
  }
  const isOfRocm = ({ given, oneOf, relation }: Demand): boolean =>
    [...given, ...oneOf].some(({ build, of }) =>
      build ? build.role !== 'application' : isNamedAsRocm(format, of.name),
    ) ||
    namesIn(relation).some((name) => isNamedAsRocm(format, name)) ||
    BUILT_FOR_ROCM.test(relation)
  // Each fault is set aside in turn. Otherwise one would hide the next, which would look new once the first is mended.
  const aside = new Set<Demand>()
  const reasons: Reason[] = []
  try {
    for (let round = 0, size = -1; aside.size > size; round++) {
      if (round === MOST_FAULTS) throw new TooHard()
      size = aside.size
      const rules = solve((part) => (size > 0 ? all(part).filter((rule) => !aside.has(rule)) : all(part))) ?? []
      // An application answers only for ROCm.
      if (rules.some((rule) => build.role !== 'application' || isOfRocm(rule)))
        reasons.push(explained(root, rules, system))
      for (const rule of rules) if (rule.kind !== 'clash' && rule.oneOf.length === 0) aside.add(rule)
    }
  } catch (error) {
    if (!(error instanceof TooHard)) throw error
    if (reasons.length === 0) return TOO_HARD
  }
  return reasons.length > 0 ? { answer: 'no', pythons: [], reasons } : YES
}

export function isRefused(found: Installability): found is Refused {
  return 'reasons' in found
}

function solvedFor(stack: Stack, build: AttributedBuild, architecture: string, extra: string): Installability {
  const all = ecosystemOf(build).pythonsOf?.(build) ?? [undefined]
  const answers = all.map((python) =>
    solved(stack, build, systemOf({ format: build.format, architecture, python }), extra),
  )
  const refusals = answers.filter(isRefused)
  const last = refusals.at(-1)
  if (!last) return answers.find((each) => each !== YES) ?? YES
  if (refusals.length === all.length) return last
  const pythons = all.flatMap((python, at) => (python && answers[at]?.answer === 'no' ? python : []))
  return { ...last, answer: 2 * refusals.length > all.length ? 'no' : 'mostly', pythons }
}

const architecturesOfBuilds = gathered((_, { architecture }) => [architecture])

const architecturesIn = derived((stack: Stack) => {
  const held = distinct(architecturesOfBuilds(stack)).filter((each) => each !== 'all')
  const known = held.length > 0 ? held : distinct((stack.indexes ?? []).flatMap(({ architectures }) => architectures))
  return known.length > 0 ? known : ['all']
})

/** A package for all architectures only has to install on one, as Debian's do. */
function solvedAnywhere(stack: Stack, build: AttributedBuild, extra = ''): Installability {
  if (!isSolvable(build)) return YES
  const architectures = build.architecture === 'all' ? architecturesIn(stack) : [build.architecture]
  const answers = architectures.map((architecture) => solvedFor(stack, build, architecture, extra))
  return answers.find((each) => each === YES) ?? answers.find(({ answer }) => answer !== 'no') ?? answers[0] ?? YES
}

export const installabilityOf = derived((stack: Stack, build: AttributedBuild) => solvedAnywhere(stack, build))

/** The extras that may not install, of a package that does by itself. */
export const faultyExtrasOf = derived((stack: Stack, build: AttributedBuild) => {
  const extras = ecosystemOf(build).extrasOf?.(build) ?? []
  if (extras.length === 0 || installabilityOf(stack, build) !== YES) return []
  return extras
    .map((extra, at) => ({ extra, found: at < MOST_EXTRAS ? solvedAnywhere(stack, build, extra) : TOO_HARD }))
    .filter(({ found }) => found !== YES)
})
