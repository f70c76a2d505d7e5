// A complete search with backjumping and learning. Every rule starts from packages that are installed, so leaving a
// package out breaks none, and only the rules of what gets installed are ever read.

/** If all of `given` are installed, so is one of `oneOf`. With none to choose from, it is a conflict or a lack. */
export interface Rule<P> {
  given: P[]
  oneOf: P[]
}

export interface Problem<P, R extends Rule<P>> {
  rulesOf(part: P): R[]
  /** One slot takes one package. */
  slotOf(part: P): string
  clash(part: P, occupant: P): R
}

/** Packages that cannot be installed together, and what shows it. */
interface Refusal<P, R> extends Rule<P> {
  because: (R | Refusal<P, R>)[]
}

/** A step looks at one rule. A large application of Debian's takes about 10,000. */
const MOST_STEPS = 250_000
const STEPS_OF_DEAD_END = 100
/** Each choice is a frame of the call stack. */
const STEPS_OF_CHOICE = 50

export class TooHard extends Error {}

/** Null if `root` can be installed, and else the rules that together forbid it. Throws `TooHard` past `MOST_STEPS`. */
export function refusalOf<P, R extends Rule<P>>(root: P, problem: Problem<P, R>): R[] | null {
  type Refused = Refusal<P, R>
  const trail: P[] = []
  /** The rule that forced each installed package. One that was chosen has none. */
  const reasons = new Map<P, R | null>()
  const slots = new Map<string, P>()
  const choices: R[] = []
  /** The rules that a package can set off besides its own. */
  const watching = new Map<P, (R | Refused)[]>()
  const watched = new Set<R | Refused>()
  let steps = 0

  const isInstalled = (part: P): boolean => reasons.has(part)
  const refused = (rule: R | Refused): Refused => ({ given: rule.given, oneOf: [], because: [rule] })

  function spend(cost: number): void {
    if ((steps += cost) > MOST_STEPS) throw new TooHard()
  }

  function watch(rule: R | Refused): void {
    if (watched.has(rule)) return
    watched.add(rule)
    for (const part of rule.given) if (!watching.get(part)?.push(rule)) watching.set(part, [rule])
  }

  function install(part: P, reason: R | null): Refused | null {
    trail.push(part)
    reasons.set(part, reason)
    const occupant = slots.get(problem.slotOf(part))
    if (occupant) return refused(problem.clash(part, occupant))
    slots.set(problem.slotOf(part), part)
    return null
  }

  function apply(rule: R | Refused): Refused | null {
    if (rule.oneOf.some(isInstalled) || !rule.given.every(isInstalled)) return null
    const [first] = rule.oneOf
    if (!first) return refused(rule)
    if (rule.oneOf.length === 1) return install(first, rule as R)
    choices.push(rule as R)
    return null
  }

  /** Breadth first, so that the first refusal has the shortest chain. */
  function propagate(from: number): Refused | null {
    for (let at = from; at < trail.length; at++) {
      const part = trail[at] as P
      const others = watching.get(part)
      const rules = others ? [...others, ...problem.rulesOf(part)] : problem.rulesOf(part)
      spend(rules.length)
      for (const rule of rules) {
        if (rule.given.length > 1) watch(rule)
        const refusal = apply(rule)
        if (refusal) return refusal
      }
    }
    return null
  }

  /** Takes back what was installed from `mark` on, and restates a refusal in terms of what forced those packages. */
  function retreat(mark: number, refusal: Refused): Refused {
    const given = new Set(refusal.given)
    const because: Refused['because'] = [refusal]
    spend(trail.length - mark)
    for (const part of trail.splice(mark).reverse()) {
      const reason = reasons.get(part)
      if (reason && given.delete(part)) {
        because.push(reason)
        for (const each of reason.given) given.add(each)
      }
      reasons.delete(part)
      if (slots.get(problem.slotOf(part)) === part) slots.delete(problem.slotOf(part))
    }
    return { given: [...given], oneOf: [], because }
  }

  function choose(next: number): Refused | null {
    while (choices[next]?.oneOf.some(isInstalled)) next++
    const rule = choices[next]
    if (!rule) return null
    spend(STEPS_OF_CHOICE)
    const given = new Set(rule.given)
    const because: Refused['because'] = [rule]
    for (const part of rule.oneOf) {
      const mark = trail.length
      const open = choices.length
      const clash = install(part, null)
      const failure = clash ?? propagate(mark) ?? choose(next + 1)
      if (!failure) return null
      const refusal = retreat(mark, failure)
      choices.length = open
      if (!refusal.given.includes(part)) return refusal
      if (!clash) {
        spend(STEPS_OF_DEAD_END)
        watch(refusal)
      }
      because.push(refusal)
      for (const each of refusal.given) if (each !== part) given.add(each)
    }
    return { given: [...given], oneOf: [], because }
  }

  const failure = install(root, null) ?? propagate(0) ?? choose(0)
  if (!failure) return null
  const proof = new Set<R | Refused>([retreat(0, failure)])
  for (const each of proof) if ('because' in each) for (const step of each.because) proof.add(step)
  return [...proof].filter((each): each is R => !('because' in each))
}
