import { closure } from '../../collections'
import type { Declaration, EnumDeclaration, Field, Overload, RecordDeclaration } from '../../facts/declarations'
import { type Scope, type Sides, scopeOfName } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { listed } from '../../words'
import type { Setting } from './audience'
import type { TypeChange } from './change'
import { fieldsOf, isFiller } from './fields'
import { isReserved } from './names'
import { isInterchangeable, lostCalls, opennessOf } from './source-fit'

export interface SourceBreak extends Pick<TypeChange, 'name' | 'kind'> {
  at: Declaration
  stops: string[]
  /** What may break old binaries too. */
  doubts?: string[]
  witness: string
  /** The header that the witness includes, where it is not the declaration's. */
  includes?: string
}

export const GONE = 'It is no longer declared.'

const isOpenBase = (field: Field): boolean => Boolean(field.base && !field.private && !field.protected)

function lineageOf(scope: Scope, record: RecordDeclaration): RecordDeclaration[] {
  const basesOf = ({ fields }: RecordDeclaration): RecordDeclaration[] =>
    fields.flatMap(({ base, type }) => {
      const shape = scope.shape(type)
      return base && shape.is === 'record' ? shape.tag : []
    })
  return [...closure([record], basesOf)]
}

/** A class may have had no assignment without saying so. */
function isAssignable(scope: Scope, record: RecordDeclaration, depth = 0): boolean {
  if (
    record.uncopyable ||
    record.forbids?.includes('assign') ||
    /^std::(unique_|atomic|\w*mutex|thread)/.test(record.name)
  )
    return false
  return record.fields.every(({ type }) => {
    const shape = scope.shape(type)
    if (scope.isConst(type) || (typeof type === 'object' && 'reference' in type)) return false
    return shape.is !== 'record' || depth > 4 || isAssignable(scope, shape.tag, depth + 1)
  })
}

/** A public number that needs more alignment than its record has. */
function looselyAligned(scope: Scope, { fields, alignment }: RecordDeclaration): Field | undefined {
  return fields.find(
    (field) =>
      alignment === 1 &&
      field.bits > 8 &&
      !field.bitField &&
      !isFiller(field) &&
      /integer|float|enum|pointer/.test(scope.shape(field.type).is),
  )
}

function newlyForbidden(
  scope: Scope,
  at: RecordDeclaration,
  now: RecordDeclaration,
): [stop: string, witness: string][] {
  if (at.hasMethods && !at.forbids) return []
  const name = scope.knownAs(at)
  const added = (now.forbids ?? []).filter((each) => !at.forbids?.includes(each))
  return added.flatMap((what): [string, string][] => {
    if (what === 'destroy')
      return [['Its destructor is no longer public.', `void drop(${name}* used) { delete used; }`]]
    if (what === 'assign')
      return isAssignable(scope, at)
        ? [['It can no longer be assigned.', `static_assert(std::is_copy_assignable_v<${name}>);`]]
        : []
    const method = what.slice('throw '.length)
    return !at.final && at.virtuals?.some((each) => each.name === method)
      ? [
          [
            `${method} became noexcept, and so must its overrides.`,
            `struct Mine : ${name} { /* overrides ${method} without noexcept */ };`,
          ],
        ]
      : []
  })
}

/** Looks up old names in the new headers as a compiler would, and tells what source loses of a record or an enum. */
export class SourceTypes {
  constructor(
    private readonly sides: Sides,
    private readonly setting: Setting,
  ) {}

  /** The name by which the new headers declare what a program calls `name`. A member may be a base's now. */
  find(name: string): string | undefined {
    const { after } = this.sides
    const last = name.slice(scopeOfName(name).length)
    const outer = after.resolved(scopeOfName(name).slice(0, -2))
    const inherited =
      outer?.kind === 'record' ? lineageOf(after, outer).map((each) => `${each.name.replace(/<.*/, '')}::${last}`) : []
    return [name, ...inherited].find((each) => after.declares(each))
  }

  isGone(name: string): boolean {
    return this.find(name) === undefined && !this.setting.isElsewhere(name.slice(scopeOfName(name).length))
  }

  enumeration(at: EnumDeclaration): Omit<SourceBreak, 'at'> {
    const name = this.sides.before.knownAs(at)
    const now = this.sides.after.resolved(name)
    if (!name.includes('{') && this.isGone(name))
      return { name, kind: 'enum', stops: [GONE], witness: `using used = ${name};` }
    const prefix = at.scoped ? `${name}::` : scopeOfName(at.name)
    const kept = new Set(
      now?.kind === 'enum' && (at.scoped || !now.scoped) ? now.enumerators.map((each) => each.name) : [],
    )
    const lost = at.enumerators.filter(
      (each) => !kept.has(each.name) && !isReserved(each.name) && this.isGone(prefix + each.name),
    )
    const oldNames = new Set(at.enumerators.map((each) => each.name))
    const described = lost.map(({ name, value }) => {
      const prefixed = now?.kind === 'enum' && now.enumerators.find((each) => each.name.endsWith(`_${name}`))
      if (prefixed) return `${name} (now ${prefixed.name})`
      const heir =
        now?.kind === 'enum' && now.enumerators.find((each) => each.value === value && !oldNames.has(each.name))
      return heir ? `${name} (${heir.name} has its value)` : name
    })
    const isScoped = now?.kind === 'enum' && now.scoped && !at.scoped
    const stops =
      lost.length === 0
        ? []
        : [
            isScoped
              ? `It became a scoped enum, so these need its name: ${listed(described)}.`
              : `No longer declared: ${listed(described)}.`,
          ]
    return {
      name: name.includes('{') ? (lost[0]?.name ?? name) : name,
      kind: 'enum',
      stops,
      witness: `auto used = ${prefix}${lost[0]?.name};`,
    }
  }

  record(at: RecordDeclaration): Omit<SourceBreak, 'at'> | null {
    const { before, after } = this.sides
    const name = before.knownAs(at)
    const common = { name, kind: at.union ? 'union' : 'struct' } as const
    if (at.size === null || name.includes('{')) return null
    if (this.isGone(name)) return { ...common, stops: [GONE], witness: `using used = ${name};` }
    const now = after.resolved(name)
    if (now?.kind !== 'record' || now.fields.length + Number(now.own) === 0) return null
    if (now.size === null) return { ...common, stops: ['It is opaque now.'], witness: `auto size = sizeof(${name});` }

    const found: [stop: string, witness: string][] = []
    const fields = new Map(
      lineageOf(after, now)
        .flatMap((each) => this.named(after, each))
        .toReversed(),
    )
    const lost: string[] = []
    for (const [path, field] of this.named(before, at)) {
      if (field.private || isFiller(field)) continue
      const heir = fields.get(path)
      const use = `decltype(std::declval<${name}&>().${path})`
      const access = (each: Field): number => opennessOf(each.private ? 'private' : each.protected && 'protected')
      if (!heir) {
        if (
          !this.find(`${name}::${path}`) &&
          !after.sources.has(path) &&
          !lost.some((outer) => path.startsWith(`${outer}.`))
        )
          lost.push(path)
      } else if (access(heir) > access(field))
        found.push([`${path} became ${heir.private ? 'private' : 'protected'}.`, `using used = ${use};`])
      else if (after.isConst(heir.type) && !before.isConst(field.type))
        found.push([`${path} became const.`, `static_assert(!std::is_const_v<${use}>);`])
      else if (heir.bitField && !field.bitField)
        found.push([
          `${path} became a bit-field, which has no address.`,
          `auto used = sizeof(std::declval<${name}&>().${path});`,
        ])
      else if (heir.volatile && !field.volatile)
        found.push([
          `${path} became volatile, so no plain pointer takes its address.`,
          `static_assert(!std::is_volatile_v<${use}>);`,
        ])
      else if (!isInterchangeable(this.sides, field.type, heir.type))
        found.push([
          `${path} went from ${spell(field.type)} to ${spell(heir.type)}.`,
          `static_assert(std::is_same_v<${use}, ${spell(field.type)}>);`,
        ])
    }
    if (lost[0])
      found.unshift([
        `Fields that are gone or renamed: ${listed(lost)}.`,
        `using used = decltype(std::declval<${name}&>().${lost[0]});`,
      ])
    const constructors = (scope: Scope, record: RecordDeclaration): Overload[] | undefined =>
      scope.sources.get(`${record.name}::${record.name.split('::').at(-1)}`)?.overloads
    if (
      !constructors(before, at) &&
      lostCalls({ takes: 0, explicit: true }, constructors(after, now) ?? [{ takes: 0 }])
    )
      found.push(['It lost its default constructor.', `${name} used = ${name}();`])
    const made = constructors(after, now) ?? []
    const isAggregate =
      !constructors(before, at) &&
      !at.virtuals &&
      at.fields.length > 0 &&
      at.fields.every((each) => !each.private && !each.protected && !each.base)
    if (
      isAggregate &&
      made.some(({ takes, inline }) => takes > 0 || inline) &&
      lostCalls({ takes: at.fields.length, explicit: true }, made)
    )
      found.push([
        'It has constructors now, and none takes its fields in braces.',
        `static_assert(std::is_aggregate_v<${name}>);`,
      ])
    if (at.name !== name && !/^_|[.@{]/.test(at.name) && this.isGone(at.name))
      found.push([`Its tag ${at.name} is no longer declared.`, `using used = ${at.name};`])
    const bases = new Set(
      lineageOf(after, now).flatMap((each) => each.fields.filter(isOpenBase).map((base) => base.name)),
    )
    for (const base of at.fields.filter(isOpenBase)) {
      if (bases.has(base.name) || !after.tags.has(base.name) || /detail|impl|internal/.test(base.name)) continue
      found.push([
        `${base.name} is no longer a public base.`,
        `static_assert(std::is_convertible_v<${name}*, ${base.name}*>);`,
      ])
    }
    if (now.uncopyable && !at.uncopyable)
      found.push(['It can no longer be copied.', `static_assert(std::is_copy_constructible_v<${name}>);`])
    found.push(...newlyForbidden(before, at, now))
    const loose = looselyAligned(after, now)
    if (loose && !looselyAligned(before, at) && at.fields.some((each) => each.name === loose.name))
      found.push([
        `It became packed, so g++ binds no reference to a field such as ${loose.name}.`,
        `void use(${name}& whole) { auto& used = whole.${loose.name}; }`,
      ])
    if (now.final && !at.final) found.push(['It became final.', `struct Mine : ${name} {};`])
    if (now.abstract && !at.abstract)
      found.push(['It became abstract.', `static_assert(!std::is_abstract_v<${name}>);`])
    if (opennessOf(now.access) > opennessOf(at.access))
      found.push([`It became ${now.access}.`, `using used = ${name};`])
    return { ...common, stops: found.map(([stop]) => stop), witness: found[0]?.[1] ?? '' }
  }

  /** Fields by how a program names them, with those of members whose types have no name. */
  private named(scope: Scope, record: RecordDeclaration, depth = 0): [string, Field][] {
    return fieldsOf(scope, record).flatMap((field): [string, Field][] => {
      if (field.base) return []
      const shape = scope.shape(field.type)
      const inner =
        depth < 4 &&
        shape.is === 'record' &&
        (scope === this.sides.after || shape.tag.name.includes('.')) &&
        !field.private
          ? this.named(scope, shape.tag, depth + 1)
          : []
      return [[field.name, field], ...inner.map(([path, each]): [string, Field] => [`${field.name}.${path}`, each])]
    })
  }
}
