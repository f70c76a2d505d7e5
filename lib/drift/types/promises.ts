// A caller's compiler leaves out what `noexcept` and `noreturn` make needless. Headers do not say whether it is needed now.
import type { Overload, RecordDeclaration, SourceDeclaration } from '../../facts/declarations'
import type { Sides } from '../../release/headers/scope'
import type { Audience, Setting } from './audience'
import { overloadsOf } from './source-fit'
import type { SourceBreak } from './source-types'

const IF_THROWS = 'Old programs cannot catch what it throws, so that breaks them if it does.'
const ASSERTS = 'so source that asserts or requires that no longer compiles.'

function ofFunction({ before, after }: Sides, source: SourceDeclaration): SourceBreak[] {
  const { name, overloads = [], code } = source
  const later = overloadsOf(after, name)
  const losing = (promise: 'noexcept' | 'noreturn'): Overload[] =>
    overloads.filter((old) => {
      if (!old.promises?.includes(promise) || old.access === 'private') return false
      const alike = later.filter(({ takes }) => takes === old.takes)
      const same = alike.filter((each) => each.types === old.types && each.const === old.const)
      const heirs = same.length > 0 ? same : alike
      const kept = promise === 'noexcept' ? [promise, 'conditional'] : [promise]
      return heirs.length > 0 && !heirs.some(({ promises }) => promises?.some((each) => kept.includes(each)))
    })
  const [exported] = before.functions.get(name) ?? []
  // An old program has its own copy of inline code.
  const isLibrarys = ({ inline }: Overload): boolean => !inline && (exported !== undefined || !code)
  const throwing = losing('noexcept')
  const stops = throwing.length > 0 ? [`It is no longer noexcept, ${ASSERTS}`] : []
  const doubts = [
    ...(throwing.some(isLibrarys) ? [`It is no longer noexcept. ${IF_THROWS}`] : []),
    ...(losing('noreturn').some(isLibrarys)
      ? ['It is no longer noreturn. Old programs have no code after the call, so that breaks them if it returns.']
      : []),
  ]
  const call = `${name}(${throwing[0]?.types ?? ''})`
  const witness =
    throwing.length > 0
      ? `// noexcept(${call}) was true, so old programs have no handler around the call.`
      : `// Old programs run into other code if ${name} returns.`
  return stops.length + doubts.length > 0
    ? [{ at: exported ?? source, name, kind: 'function', stops, doubts, witness }]
    : []
}

function ofClass({ before, after }: Sides, at: RecordDeclaration): SourceBreak[] {
  const name = before.knownAs(at)
  const now = after.resolved(name)
  const promised: Record<string, boolean> = { destructor: true, ...at.nothrow }
  const roles = Object.entries((now?.kind === 'record' && now.nothrow) || {})
  return roles.flatMap(([role, isNothrow]) => {
    if (isNothrow || !promised[role]) return []
    const trait = role.replace(' ', '_').replace(/or$/, 'ible').replace(/ment$/, 'able')
    return {
      at,
      name,
      kind: 'struct',
      stops: [`Its ${role} is no longer noexcept, ${ASSERTS}`],
      doubts: [`Its ${role} is no longer noexcept. ${IF_THROWS}`],
      witness: `static_assert(std::is_nothrow_${trait}_v<${name}>);`,
    }
  })
}

export function brokenPromises(sides: Sides, audience: Audience, setting: Setting): SourceBreak[] {
  return sides.before.declarations.flatMap((at) => {
    const isFunction = at.kind === 'source' && at.overloads?.some(({ promises }) => promises)
    if ((!isFunction && at.kind !== 'record') || !audience.isPublic(at) || !setting.isRead(at.header)) return []
    return at.kind === 'record' ? ofClass(sides, at) : ofFunction(sides, at)
  })
}
