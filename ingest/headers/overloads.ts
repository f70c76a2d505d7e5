import type { Overload } from '@/lib/facts/declarations'
import { arityOf, type Callable, exceptionPromise, parameterName } from './heads'
import type { Statement } from './statements'
import { isWord } from './tokens'

type Routine = Statement & { callable: Callable }

const SPECIFIER = /^(static|inline|constexpr|consteval|extern|virtual|friend|__inline(__)?)$/

/** The template parameters that no call deduces. One that has no name, or a condition for a type, only selects among overloads. */
function undeduced({ templates, callable }: Routine): string[][] {
  if (callable.path.at(-1)?.startsWith('operator')) return []
  const deduced = new Set(callable.parameters.filter((tokens) => !tokens.includes('=')).flat())
  return (templates.at(-1) ?? []).filter((tokens) => {
    const declared = tokens.includes('=') ? tokens.slice(0, tokens.indexOf('=')) : tokens
    const name = declared.length > 1 && declared.at(-1)
    return name && isWord(name) && !deduced.has(name) && !tokens.some((token) => /^(enable_if|\.\.\.)/.test(token))
  })
}

const qualifierOf = ({ callable }: Routine): string | undefined =>
  /^(?:const |volatile )*(& &|&)/.exec(callable.after.join(' '))?.[1]

/** `const &` takes a temporary too, unless the overload for that is deleted. */
function objectOf(routine: Routine, all: Routine[]): Overload['on'] {
  const qualifier = qualifierOf(routine)
  if (qualifier !== '&') return qualifier === undefined ? undefined : 'temporary'
  const isRefused = all.some((each) => qualifierOf(each) === '& &' && each.callable.after.at(-1) === 'delete')
  return routine.callable.after[0] !== 'const' || isRefused ? 'lvalue' : undefined
}

function promisesOf({ callable, tokens, rest }: Routine): NonNullable<Overload['promises']> {
  const isMarked = (attribute: RegExp): boolean =>
    tokens.some((token) => attribute.test(token) && !rest.includes(token))
  const exceptions = isMarked(/^_*nothrow_*$/) ? 'noexcept' : exceptionPromise(callable.after)
  const neverReturns = isMarked(/^_*noreturn_*$/) || rest.includes('_Noreturn')
  return [...(exceptions ? [exceptions] : []), ...(neverReturns ? (['noreturn'] as const) : [])]
}

/** How a function may be called. `all` are the overloads of its name. */
export function overloadOf(routine: Routine, all: Routine[]): Overload {
  const { callable, access, rest, scope, body } = routine
  const { parameters, before, after } = callable
  const types = parameters.map((tokens) => {
    const declared = tokens.includes('=') ? tokens.slice(0, tokens.indexOf('=')) : tokens
    return (parameterName(declared) && declared.length > 1 ? declared.slice(0, -1) : declared).join(' ')
  })
  const on = objectOf(routine, all)
  const promises = promisesOf(routine)
  const { takes, defaults: templateDefaults = [] } = arityOf(undeduced(routine))
  const result =
    body &&
    before
      .slice(0, -1)
      .filter((token) => !SPECIFIER.test(token))
      .join(' ')
  return {
    ...arityOf(parameters),
    ...(routine.templates.length === 0 && { types: types.join(', ').slice(0, 160), ...(body && { inline: true }) }),
    ...(before.includes('constexpr') && { constexpr: true }),
    ...(after.includes('final') && { final: true }),
    ...(before.includes('explicit') && { explicit: true }),
    ...((after[0] === 'const' || (before.includes('static') && scope.at(-1)?.is.endsWith('namespace') === false)) && {
      const: true,
    }),
    ...(on && { on }),
    ...(promises.length > 0 && { promises }),
    ...(result && /^[\w :*&]{1,80}$/.test(result) && { result }),
    ...(takes > templateDefaults.length && { templateNeeds: takes - templateDefaults.length }),
    ...(templateDefaults.length > 0 && { templateDefaults }),
    ...(access !== 'public' && rest[0] !== 'friend' && { access }),
  }
}
