// Changes that stop a rebuild, whether or not old binaries notice them.
import { once } from '../../collections'
import type { Declaration, FunctionDeclaration, SourceDeclaration } from '../../facts/declarations'
import { type Sides, scopeOfName } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { listed } from '../../words'
import type { Audience, Setting } from './audience'
import { changedDefaults } from './defaults'
import {
  isInterchangeable,
  lostCalls,
  lostOverloads,
  lostResults,
  opennessOf,
  overloadsOf,
  unfitCall,
} from './source-fit'
import { GONE, type SourceBreak, SourceTypes } from './source-types'

/** What a library's own headers need to declare things, and programs do not. */
export const PLUMBING = /EXPORT|DEPRECATED|_(API|INLINE|NODISCARD|ATTRIBUTES?|DECL|H|HPP|INCLUDED)_*$/

export class SourceBreaks {
  private readonly types: SourceTypes
  private readonly hiddenNow = once(
    () =>
      new Map(
        this.sides.after.declarations.flatMap(({ kind, name, access }) =>
          access ? [[`${kind} ${name}`, access]] : [],
        ),
      ),
  )

  constructor(
    private readonly sides: Sides,
    private readonly audience: Audience,
    private readonly setting: Setting,
    /** The exports that both sides have. */
    private readonly shared: ReadonlySet<string>,
  ) {
    this.types = new SourceTypes(sides, setting)
  }

  all(): SourceBreak[] {
    const { before, after } = this.sides
    return before.declarations.flatMap((at) => {
      if (/[.@]/.test(at.name) || !this.audience.isPublic(at) || !this.setting.isRead(at.header)) return []
      // The members of a class that is gone go without saying.
      const outer = scopeOfName(at.name).slice(0, -2)
      if ((before.tags.has(outer) || before.sources.has(outer)) && !after.declares(outer)) return []
      const found = this.judge(at)
      found?.stops.push(...this.hidden(at))
      return found && found.stops.length > 0 ? { at, name: at.name, ...found } : []
    })
  }

  /** Records and functions tell of their own access. */
  private hidden({ kind, name, access }: Declaration): string[] {
    if (!name.includes('::') || !/^(enum|typedef|macro|variable)$/.test(kind)) return []
    const now = this.hiddenNow().get(`${kind} ${name}`)
    return opennessOf(now) > opennessOf(access) ? [`It became ${now}.`] : []
  }

  /** The calls of a macro, or the instances of a template, that no longer compile. */
  private lostUses({ name, form, overloads = [], requires }: SourceDeclaration): string[] {
    const now = this.sides.after.sources.get(name)
    const needs = now?.requires ?? []
    const added = requires?.every((each) => needs.includes(each))
      ? needs.filter((each) => !requires.includes(each))
      : []
    if (added.length > 0) return [`It now also requires ${listed(added)}.`]
    const later = now?.form === form && now.overloads
    const lost = later
      ? overloads.flatMap(
          (each) => lostCalls(each, later) ?? changedDefaults(this.sides, name, each, later, true) ?? [],
        )
      : []
    return lost.slice(0, 1).map((stop) => (form === 'macro' ? stop : stop.replace('called', 'instantiated')))
  }

  private isVariableNow(name: string): boolean {
    const { after } = this.sides
    return !after.integers.has(name) && !after.sources.has(name) && after.declarationOf(name)?.kind === 'variable'
  }

  private judge(at: Declaration): (Omit<SourceBreak, 'at' | 'name'> & { name?: string }) | null {
    const { name } = at
    const gone = (): string[] => (this.types.isGone(name) ? [GONE] : [])
    switch (at.kind) {
      case 'record':
        return this.types.record(at)
      case 'enum':
        return this.types.enumeration(at)
      case 'function':
        return this.function(at)
      case 'typedef': {
        const now = this.sides.after.typedefs.get(name)
        const shape = this.sides.before.shape(at.type)
        if ('tag' in shape && shape.tag.size !== null && this.sides.before.knownAs(shape.tag) === name) return null
        const isCallback =
          shape.is === 'function' || (shape.is === 'pointer' && this.sides.before.shape(shape.to).is === 'function')
        const pointerTo = (type: typeof at.type): typeof at.type => (shape.is === 'function' ? { pointer: type } : type)
        if (!now || !isCallback || isInterchangeable(this.sides, pointerTo(at.type), pointerTo(now.type)))
          return { kind: isCallback ? 'callback' : 'typedef', stops: gone(), witness: `using used = ${name};` }
        const stops = [
          `It went from ${spell(at.type)} to ${spell(now.type)}, so a function that was written for it no longer fits.`,
        ]
        return { kind: 'callback', stops, witness: `static_assert(std::is_same_v<${name}, ${spell(at.type)}>);` }
      }
      case 'variable':
        return this.isReported(at) ? null : { kind: 'variable', stops: gone(), witness: `auto& used = ${name};` }
      default: {
        const form = at.kind === 'source' ? at.form : at.constant ? 'constant' : 'macro'
        if (form === 'function') return this.sides.before.functions.has(name) ? null : this.calls(name)
        const lost = at.kind === 'source' && !PLUMBING.test(name) ? this.lostUses(at) : []
        if (lost.length > 0)
          return {
            kind: form === 'macro' ? form : 'struct',
            stops: lost,
            witness: `// A use of ${name} that compiled before does not now.`,
          }
        if (at.kind === 'macro' && this.isVariableNow(name))
          return {
            kind: at.constant ? 'constant' : 'macro',
            stops: ['It is a variable now, and no constant expression.'],
            witness: `constexpr auto used = ${name};`,
          }
        if (form === 'constant') return { kind: form, stops: gone(), witness: `auto used = ${name};` }
        if (form !== 'macro') return { kind: 'typedef', stops: gone(), witness: `using ${name};` }
        const isEmpty = at.kind === 'source' && !at.text && !at.code
        return isEmpty || PLUMBING.test(name)
          ? null
          : { kind: form, stops: gone(), witness: `#ifndef ${name}\n#error ${name} is gone\n#endif` }
      }
    }
  }

  /** `symbol-removed` speaks of an export that is gone, and only a method can be called that was never exported. */
  private isReported({ name, symbol = name, receiver }: { name: string; symbol?: string; receiver?: string }): boolean {
    const exported = [symbol, name].find(this.setting.exports)
    return exported === undefined ? !receiver : !this.shared.has(exported) && !this.setting.hasNewSoname
  }

  private calls(name: string): Omit<SourceBreak, 'at' | 'name'> {
    const { before, after } = this.sides
    // Overloads may lie in several headers, each beside the type that it takes.
    const isUnread = (word: string): boolean => {
      const type = before.typedefs.get(word) ?? before.tags.get(word)
      return type?.own === true && !after.declares(word) && !this.setting.isRead(type.header)
    }
    const old = overloadsOf(before, name).filter(
      ({ access, types = '' }) => access !== 'private' && !types.split(' ').some(isUnread),
    )
    const heir = this.types.find(name)
    const witness = `// A call of ${name} that compiled before does not now.`
    const [owner = '', last] = name.split('::').slice(-2)
    // A class without constructors gets one from the compiler.
    const mayBeImplicit = owner === last && !heir && old.every(({ takes }) => takes === 0)
    if (old.length === 0 || mayBeImplicit) return { kind: 'function', stops: [], witness }
    if (!heir)
      return {
        kind: 'function',
        stops: this.types.isGone(name) ? [GONE] : [],
        witness: before.tags.has(scopeOfName(name).slice(0, -2)) ? witness : `using ::${name};`,
      }
    if (after.sources.get(heir)?.form === 'constant' && !before.tags.has(scopeOfName(name).slice(0, -2)))
      return {
        kind: 'function',
        stops: ['It is an object now, so its address is no pointer to a function.'],
        witness: `// &${name} was a pointer to a function.`,
      }
    const isKnown =
      after.sources.get(heir)?.form === 'function' || (after.functions.has(heir) && !after.sources.has(heir))
    const now = overloadsOf(after, heir)
    const stops = isKnown
      ? old.flatMap((each) => lostCalls(each, now) ?? changedDefaults(this.sides, name, each, now) ?? [])
      : []
    if (isKnown && stops.length === 0)
      stops.push(...lostOverloads(this.sides, name, old, now), ...lostResults(this.sides, name, old, now))
    return { kind: 'function', stops: [...new Set(stops)], witness }
  }

  private function(at: FunctionDeclaration): Omit<SourceBreak, 'at' | 'name'> | null {
    if (this.isReported(at)) return null
    const found = this.calls(at.name)
    const now = this.sides.after.declarationOf(at.symbol ?? at.name)
    const unfit = now?.kind === 'function' && now.name === at.name ? unfitCall(this.sides, at, now) : []
    // The library still exports an overload whose declaration went, and no other came in its place.
    const others = this.sides.after.functions.get(at.name) ?? []
    const isDropped =
      !now &&
      this.shared.has(at.symbol ?? '') &&
      !this.sides.after.sources.get(at.name)?.code &&
      others.every(({ symbol }) => this.sides.before.functions.get(at.name)?.some((old) => old.symbol === symbol))
    if (isDropped && others.length > 0 && found.stops.length === 0)
      found.stops.push(`Its overload ${spell(at)} is no longer declared.`)
    if (unfit.length === 0 || at.receiver) return { ...found, stops: [...found.stops, ...unfit] }
    return {
      kind: 'function',
      stops: [...found.stops, ...unfit],
      witness: `std::add_pointer_t<${spell(at)}> used = ${at.name};`,
    }
  }
}
