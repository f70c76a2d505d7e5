import type { Declaration } from '../../facts/declarations'
import { Scope, type Sides } from '../../release/headers/scope'

const LATER_KEYS = new Set(['line', 'convention', 'pure', 'onConst', 'virtual', 'volatile', 'noexcept'])

/** Facts of an older reader lack some things, which must not pass for their absence. So the other side forgets them too. */
export function onEqualTerms(before: Scope, after: Scope): Sides {
  if (before.isDetailed === after.isDetailed) return { before, after }
  const reduced = ({ declarations }: Scope): Scope => {
    const text = JSON.stringify(declarations, (key, value: unknown) => {
      if (key === 'virtuals' && Array.isArray(value)) return value.filter((each: { again?: true }) => !each.again)
      return LATER_KEYS.has(key) ? undefined : value
    })
    return new Scope(JSON.parse(text) as Declaration[])
  }
  return before.isDetailed ? { before: reduced(before), after } : { before, after: reduced(after) }
}
