import type { Field, RecordDeclaration } from '../../facts/declarations'
import { counted, figure, listed } from '../../words'
import { type Judgement, type LayoutView, type Mark, type Sentences, sentences } from './change'
import { changesSign, endOf, type Fate, fatesOf, fieldsOf, isFiller, keptIn, overlap } from './fields'
import { signatureFit, type Use } from './fit'
import { type Scope, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { isOtherFunction } from './slots'
import { machineType } from './machine-type'
import { judgePassing } from './passing'
import { BECAUSE, type SizeUse } from './uses'
import { judgeVirtuals } from './virtuals'
import { guardOf, isSelfDescribing, possibleGuardOf } from './guards'

const place = (bits: number): string => `${figure(Math.floor(bits / 8))}${bits % 8 ? ` bit ${bits % 8}` : ''}`
const width = ({ bitField, bits }: Field): string => (bitField ? counted(bits, 'bit') : counted(bits / 8, 'byte'))

/** Instructions that fault on a misaligned address ask for 16 bytes or more. */
const STRICT_ALIGNMENT = 16

/** The two layouts of a struct, a union or a class. */
export class RecordPair {
  readonly fates: Fate[]
  private readonly newFields: Field[]
  private readonly guard: string | undefined
  private readonly possibleGuard: string | undefined

  constructor(
    private readonly sides: Sides,
    readonly before: RecordDeclaration,
    readonly after: RecordDeclaration,
  ) {
    const oldFields = fieldsOf(sides.before, before)
    this.newFields = fieldsOf(sides.after, after)
    this.fates = after.size === null ? [] : fatesOf(sides, oldFields, this.newFields)
    this.guard = guardOf(sides.before, before)
    this.possibleGuard = this.guard ? undefined : possibleGuardOf(sides.before, before)
  }

  /** The types that its constructors take. */
  constructorUses(): Use[] {
    return (this.before.constructors ?? []).flatMap((old) => {
      const now = this.after.constructors?.find((each) => spell(each) === spell(old))
      return now ? signatureFit(this.sides, old, now).uses : []
    })
  }

  /** The types that its virtual methods use. */
  virtualUses(): Use[] {
    return (this.before.virtuals ?? []).flatMap((method, slot) => {
      const now = this.after.virtuals?.[slot]
      return now?.name === method.name ? signatureFit(this.sides, method, now).uses : []
    })
  }

  /** The old and the new length of each array among its fields that has another now. */
  changedLengths(): string[] {
    return this.fates.flatMap(({ before, after }) => {
      const a = this.sides.before.shape(before.type)
      const b = after && this.sides.after.shape(after.type)
      return a.is === 'array' && b?.is === 'array' && a.length !== b.length ? `${a.length} ${b.length}` : []
    })
  }

  private dependsOnSize(use: SizeUse): boolean {
    if (use === 'filled') return isSelfDescribing(this.sides.before, this.before)
    return use === 'caller'
      ? !this.guard && !this.possibleGuard
      : ['value', 'returned', 'array', 'displacing'].includes(use)
  }

  /** Whether a field that grew now reaches into another, or past an end that an old binary relies on. */
  displaces({ before, after }: Fate, use: SizeUse): boolean {
    if (!after || after.bits <= before.bits) return false
    if (endOf(after) > (this.before.size ?? 0) * 8 && this.dependsOnSize(use)) return true
    // A base may grow over a field by taking it in.
    const others = this.fates.filter(({ mark }) => !before.base || mark !== 'same')
    return others.some(({ before: other }) => !isFiller(other) && !overlap(before, other) && overlap(after, other))
  }

  keeps(field: Field): boolean {
    return keptIn(this.sides, field, this.newFields) !== undefined
  }

  /** A field that is gone does harm where its bytes mean something else now, or are gone too. */
  private isLost({ before }: Fate): boolean {
    const { sides } = this
    const isStatic =
      sides.after.declares(`${this.after.name}::${before.name}`) &&
      !sides.after.functions.has(`${this.after.name}::${before.name}`) &&
      sides.after.sources.get(`${this.after.name}::${before.name}`)?.form !== 'function'
    if (before.virtual || (!before.base && isStatic) || (!this.before.union && sides.before.isSlot(before.type)))
      return true
    const kept = this.fates.filter(({ mark }) => mark === 'same' || mark === 'renamed')
    if (kept.some((other) => !isFiller(other.before) && overlap(other.before, before))) return false
    return (
      endOf(before) > (this.after.size ?? 0) * 8 ||
      this.newFields.some((now) => !isFiller(before.private ? { ...now, inlined: true } : now) && overlap(now, before))
    )
  }

  judge(uses: SizeUse[], isHandedDown: (field: Field) => boolean): Judgement {
    const use = uses.find((one) => this.dependsOnSize(one)) ?? uses[0] ?? 'library'
    const out = sentences()
    const { reasons, notes, breakage, witness } = out
    const { before, after, fates, sides } = this
    const written = sides.before.inSource(before)
    const paired = new Map(fates.map((fate) => [fate.after, fate.mark]))
    const view = {
      form: 'layout',
      before: layout(
        before,
        fates.map((fate) => [fate.before, fate.mark]),
      ),
      after: layout(
        after,
        this.newFields.map((field) => [field, paired.get(field) ?? 'added']),
      ),
    } as const
    if (before.size === null || after.size === null) {
      return {
        ...out,
        notes: before.size === null ? [] : ['It is opaque now, so its layout cannot be compared.'],
        view,
      }
    }

    if (before.size !== after.size) {
      const grew = after.size > before.size
      const exact = uses.find((one) => ['value', 'returned', 'array'].includes(one))
      const breaks = grew ? this.dependsOnSize(use) : exact !== undefined
      const change = `It ${grew ? 'grew' : 'shrank'} from ${figure(before.size)} to ${figure(after.size)} bytes`
      if (breaks) breakage.push(['size', before.size, after.size])
      if (breaks) reasons.push(`${change}, and ${BECAUSE[(!grew && exact) || use]}.`)
      else if (!grew) notes.push(`${change}.`)
      else if (use === 'caller' && this.possibleGuard)
        out.doubts.push(`${change}. That breaks old programs unless its field ${this.possibleGuard} holds its size.`)
      else if (use === 'sized' && !this.guard)
        out.doubts.push(`${change}. That breaks old programs unless the library heeds the size that they pass with it.`)
      else if (use !== 'caller' && uses.includes('taken') && !this.guard && !before.hasMethods && !before.virtuals)
        out.doubts.push(`${change}. The library hands it out, so that breaks only a program that makes its own.`)
      else
        notes.push(
          `${change}, but ${use === 'caller' ? `its field ${this.guard} tells the library which layout the caller has` : BECAUSE[use]}.`,
        )
    }
    if (reasons.length + out.doubts.length > 0)
      witness.push(`static_assert(sizeof(${written}) == ${before.size}, "now ${after.size}");`)
    if (before.alignment !== after.alignment) {
      const change = `Its alignment went from ${before.alignment} to ${after.alignment}`
      const isStricter = (after.alignment ?? 0) >= Math.max(STRICT_ALIGNMENT, before.alignment ?? Infinity)
      const placed = uses.find((one) => ['value', 'returned', 'caller'].includes(one))
      if (isStricter && placed) {
        reasons.push(`${change}, and ${BECAUSE[placed]}.`)
        breakage.push(['alignment', before.alignment, after.alignment])
        witness.push(`static_assert(alignof(${written}) == ${before.alignment}, "now ${after.alignment}");`)
      } else notes.push(`${change}.`)
    }

    const groups = new Map<string, string[]>()
    for (const fate of fates) {
      const [breaks, heading, detail] =
        !fate.after && isHandedDown(fate.before)
          ? [false, 'Now in the derived classes, at the same offset', fate.before.name]
          : (this.verdictOn(fate, use) ?? [])
      if (breaks) breakage.push(this.breakageOf(fate))
      if (breaks) witness.push(witnessOf(written, fate))
      else if (fate.mark === 'renamed' && sides.before.isSlot(fate.before.type)) {
        out.doubts.push(
          `${fate.after?.name} took the slot of ${fate.before.name}. That breaks old programs unless it is the same function.`,
        )
        witness.push(witnessOf(written, { ...fate, after: undefined }))
      }
      if (!breaks && changesSign(sides, fate)) {
        out.doubts.push(
          `The bit-field ${fate.before.name} changed its sign. That breaks old programs if its highest bit is ever set.`,
        )
        witness.push(witnessOf(written, fate))
      }
      const key = `${breaks ? '!' : ' '}${heading}`
      if (detail !== undefined) groups.set(key, [...(groups.get(key) ?? []), detail])
    }
    for (const [key, details] of groups)
      (key.startsWith('!') ? reasons : notes).push(`${key.slice(1)}: ${listed(details)}.`)
    const added = this.newFields.filter((field) => !paired.has(field) && !isFiller(field)).map(({ name }) => name)
    if (added.length > 0) notes.push(`Added: ${listed(added)}.`)
    const heir = sides.after.knownAs(after)
    if (reasons.length > 0 && heir !== sides.before.knownAs(before)) reasons.unshift(`${heir} takes its place.`)
    judgeCasts(before, fates, out)
    judgePassing(sides, before, after, uses, out)
    judgeVirtuals(sides, before, after, uses, out)
    return { ...out, view }
  }

  /** Where a field was, and where it is now. For one that is gone, what lies in its place. */
  private breakageOf({ before, after }: Fate): unknown[] {
    const placed = (scope: Scope, { bitOffset, bits, type }: Field): unknown[] => [
      bitOffset,
      bits,
      machineType(scope, type),
    ]
    const now = after ? [after] : this.newFields.filter((field) => !isFiller(field) && overlap(field, before))
    return [
      placed(this.sides.before, before),
      after ? 'kept' : 'gone',
      now.map((field) => placed(this.sides.after, field)),
    ]
  }

  private verdictOn(fate: Fate, use: SizeUse): [breaks: boolean, heading: string, detail: string] | undefined {
    const { before, after, mark } = fate
    const name = before.private && before.inlined ? `${before.name} [used by inline code]` : before.name
    if (isFiller(before)) {
      if (mark === 'same' || name === '') return undefined
      return [
        false,
        before.private ? 'Private fields that changed' : 'Reserved room that changed or was put to use',
        name,
      ]
    }
    if (!after)
      return this.isLost(fate)
        ? [true, 'Removed or replaced', name]
        : [false, 'Removed, with nothing in its place', name]
    const types = `${name} (${spell(before.type)} → ${spell(after.type)})`
    switch (mark) {
      case 'moved':
        return [true, 'Moved', `${name} (offset ${place(before.bitOffset)} → ${place(after.bitOffset)})`]
      case 'resized': {
        // A record that shrank inside this one answers for the fields that it lost.
        const isInner =
          after.bits < before.bits && this.sides.before.shape(before.type).is === 'record' && fate.uses.length > 0
        const breaks = fate.grew ? this.displaces(fate, use) : !isInner
        return [
          breaks,
          breaks ? 'Resized' : 'Resized, with no other field in the way',
          `${name} (${width(before)} → ${width(after)})`,
        ]
      }
      case 'retyped': {
        const isAlike = spell(before.type) === spell(after.type) && this.sides.before.isSlot(before.type)
        return [true, 'Retyped', isAlike ? `${name} (its convention, or its parameters' order or lengths)` : types]
      }
      case 'renamed':
        if (isOtherFunction(this.sides, before, after))
          return [true, 'Slots that went to another function', `${name} to ${after.name}`]
        return [false, 'Renamed', `${name} to ${after.name}`]
      default:
        return spell(before.type) === spell(after.type) ? undefined : [false, 'Retyped, with the same layout', types]
    }
  }
}

function judgeCasts({ name, castBy }: RecordDeclaration, fates: Fate[], out: Sentences): void {
  const hidden = fates.filter(({ before, mark }) => before.private && !/^(same|renamed)$/.test(mark))
  if (!castBy || hidden.length === 0 || out.reasons.length > 0) return
  out.doubts.push(
    `Private fields changed: ${listed(hidden.map(({ before }) => before.name))}. That breaks old programs if ${listed(castBy)} reads them through a cast.`,
  )
  out.witness.push(...hidden.map((fate) => witnessOf(name, fate)))
}

function witnessOf(record: string, { before, after, mark }: Fate): string {
  const { name, bitOffset, bits, type } = before
  if (before.base)
    return `${name}* base(${record}* whole) { return whole; } // Old programs look for the base elsewhere.`
  if (before.private || before.protected || before.bitField) {
    const now = after ? `${width(after)} at offset ${place(after.bitOffset)}` : 'none'
    return `// Old programs take ${name} from ${width(before)} at offset ${place(bitOffset)} of ${record}. It now has ${now}.`
  }
  if (after && mark === 'renamed')
    return `auto used = &${record}::${name}; // Old programs call ${after.name} through it.`
  if (after && mark === 'resized')
    return `static_assert(sizeof(${record}::${name}) == ${bits / 8}, "now ${after.bits / 8}");`
  if (after && mark === 'retyped') return `static_assert(std::is_same_v<decltype(${record}::${name}), ${spell(type)}>);`
  return `static_assert(offsetof(${record}, ${name}) == ${bitOffset / 8}, "${after ? `now ${after.bitOffset / 8}` : 'gone'}");`
}

function layout({ size, alignment }: RecordDeclaration, fields: [Field, Mark][]): LayoutView {
  return {
    size,
    alignment,
    fields: fields.map(([{ name, type, bitOffset, bits }, mark]) => ({
      name,
      type: spell(type),
      offset: bitOffset / 8,
      size: bits / 8,
      mark,
    })),
  }
}
