import type { Field, RecordDeclaration } from '../../facts/declarations'
import { counted, figure, listed } from '../../words'
import type { Judgement, LayoutView, Mark } from './change'
import { endOf, type Fate, fatesOf, fieldsOf, isFiller, overlap } from './fields'
import { signatureFit, type Use } from './fit'
import { isBuffer, isContext, isSizeOrVersion } from './names'
import { type Scope, type Sides, spell } from '../../release/headers/scope'
import { machineType } from './machine-type'

/** How an old binary may depend on a record's size. Of several that apply, the first is the one to tell. */
export const SIZE_USES = ['value', 'caller', 'array', 'displacing', 'embedded', 'library'] as const
export type SizeUse = (typeof SIZE_USES)[number]

const BECAUSE: Record<SizeUse, string> = {
  library: 'only the library allocates it',
  embedded: 'the types that hold it have room for that',
  caller: 'the caller allocates it',
  displacing: 'it lies inside a type that has no room for that',
  array: 'it is an element of arrays',
  value: 'it is passed by value',
}

const place = (bits: number): string => `${figure(Math.floor(bits / 8))}${bits % 8 ? ` bit ${bits % 8}` : ''}`
const width = ({ bitField, bits }: Field): string => (bitField ? counted(bits, 'bit') : counted(bits / 8, 'byte'))

/** Instructions that fault on a misaligned address ask for 16 bytes or more. */
const STRICT_ALIGNMENT = 16

/** Whether a leading `size` has something other than the struct to measure. */
function holdsBuffer(scope: Scope, fields: Field[]): boolean {
  return fields.some(({ name, type }, at) => {
    const shape = scope.shape(type)
    if (shape.is === 'array' && !shape.length) return true
    if (shape.is !== 'record' && isBuffer(name)) return true
    if (at !== 1 || shape.is !== 'pointer' || isContext(name)) return false
    const target = scope.shape(shape.to)
    const isText = target.is === 'integer' && target.size === 1 && scope.isConst(shape.to)
    return /void|integer|float/.test(target.is) && !isText
  })
}

/** The two layouts of a struct, a union or a class. */
export class RecordPair {
  readonly fates: Fate[]
  private readonly newFields: Field[]
  private readonly guard: Field | undefined

  constructor(
    private readonly sides: Sides,
    private readonly before: RecordDeclaration,
    private readonly after: RecordDeclaration,
  ) {
    const oldFields = fieldsOf(sides.before, before)
    this.newFields = fieldsOf(sides.after, after)
    this.fates = after.size === null ? [] : fatesOf(sides, oldFields, this.newFields)
    this.guard = oldFields.find(
      ({ name, bitOffset, type }) =>
        !before.union &&
        isSizeOrVersion(name, bitOffset === 0) &&
        !(/^_*size_*$/i.test(name) && holdsBuffer(sides.before, oldFields)) &&
        /integer|enum|record/.test(sides.before.shape(type).is),
    )
  }

  /** The types that its virtual methods use. */
  virtualUses(): Use[] {
    return (this.before.virtuals ?? []).flatMap((method, slot) => {
      const now = this.after.virtuals?.[slot]
      return now?.name === method.name ? signatureFit(this.sides, method, now).uses : []
    })
  }

  private dependsOnSize(use: SizeUse): boolean {
    return use === 'caller' ? !this.guard : use !== 'library' && use !== 'embedded'
  }

  /** Whether a field that grew now reaches into another, or past an end that an old binary relies on. */
  displaces({ before, after }: Fate, use: SizeUse): boolean {
    if (!after || after.bits <= before.bits) return false
    if (endOf(after) > (this.before.size ?? 0) * 8 && this.dependsOnSize(use)) return true
    return this.fates.some(({ before: other }) => !isFiller(other) && !overlap(before, other) && overlap(after, other))
  }

  /** A field that is gone does harm where its bytes mean something else now, or are gone too. */
  private isLost({ before }: Fate): boolean {
    const kept = this.fates.filter(({ mark }) => mark === 'same' || mark === 'renamed')
    if (kept.some((other) => !isFiller(other.before) && overlap(other.before, before))) return false
    return (
      endOf(before) > (this.after.size ?? 0) * 8 || this.newFields.some((now) => !isFiller(now) && overlap(now, before))
    )
  }

  judge(uses: SizeUse[]): Judgement {
    const use = uses.find((one) => this.dependsOnSize(one)) ?? uses[0] ?? 'library'
    const reasons: string[] = []
    const notes: string[] = []
    const breakage: unknown[] = []
    const { before, after, fates } = this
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
        reasons,
        breakage,
        notes: before.size === null ? [] : ['It is opaque now, so its layout cannot be compared.'],
        view,
      }
    }

    if (before.size !== after.size) {
      const grew = after.size > before.size
      const exact = uses.find((one) => one === 'value' || one === 'array')
      const breaks = grew ? this.dependsOnSize(use) : exact !== undefined
      const change = `It ${grew ? 'grew' : 'shrank'} from ${figure(before.size)} to ${figure(after.size)} bytes`
      if (breaks) breakage.push(['size', before.size, after.size])
      if (breaks) reasons.push(`${change}, and ${BECAUSE[(!grew && exact) || use]}.`)
      else if (!grew) notes.push(`${change}.`)
      else
        notes.push(
          `${change}, but ${use === 'caller' ? `its field ${this.guard?.name} tells the library which layout the caller has` : BECAUSE[use]}.`,
        )
    }
    if (before.alignment !== after.alignment) {
      const change = `Its alignment went from ${before.alignment} to ${after.alignment}`
      const isStricter = (after.alignment ?? 0) >= Math.max(STRICT_ALIGNMENT, before.alignment ?? Infinity)
      const placed = uses.find((one) => one === 'value' || one === 'caller')
      if (isStricter && placed) {
        reasons.push(`${change}, and ${BECAUSE[placed]}.`)
        breakage.push(['alignment', before.alignment, after.alignment])
      } else notes.push(`${change}.`)
    }

    const groups = new Map<string, string[]>()
    for (const fate of fates) {
      const [breaks, heading, detail] = this.verdictOn(fate, use) ?? []
      if (breaks) breakage.push(this.breakageOf(fate))
      const key = `${breaks ? '!' : ' '}${heading}`
      if (detail !== undefined) groups.set(key, [...(groups.get(key) ?? []), detail])
    }
    for (const [key, details] of groups)
      (key.startsWith('!') ? reasons : notes).push(`${key.slice(1)}: ${listed(details)}.`)
    const added = this.newFields.filter((field) => !paired.has(field) && !isFiller(field)).map(({ name }) => name)
    if (added.length > 0) notes.push(`Added: ${listed(added)}.`)
    this.judgeVirtuals({ reasons, breakage, notes })
    return { reasons, breakage, notes, view }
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
    const { name } = before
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
      case 'retyped':
        return [true, 'Retyped', types]
      case 'renamed':
        return [false, 'Renamed', `${name} to ${after.name}`]
      default:
        return spell(before.type) === spell(after.type) ? undefined : [false, 'Retyped, with the same layout', types]
    }
  }

  private judgeVirtuals({ reasons, breakage, notes }: Omit<Judgement, 'view'>): void {
    const before = this.before.virtuals ?? []
    const after = this.after.virtuals ?? []
    const oldNames = new Set(before.map(({ name }) => name))
    const broken = before.filter((method, slot) => {
      const now = after[slot]
      const isOther =
        now && now.name !== method.name && (oldNames.has(now.name) || after.some(({ name }) => name === method.name))
      return !now || isOther || !signatureFit(this.sides, method, now).fits
    })
    for (const method of broken) {
      const slot = before.indexOf(method)
      const now = after[slot]
      breakage.push([
        slot,
        machineType(this.sides.before, method),
        now?.name,
        now && machineType(this.sides.after, now),
      ])
    }
    const names = (methods: typeof before): string =>
      listed(methods.map(({ name }) => (name === '~' ? 'the destructor' : name)))
    if (broken.length > 0) reasons.push(`Virtual methods that changed their slot or signature: ${names(broken)}.`)
    else if (after.length > before.length)
      notes.push(`Virtual methods added at the end: ${names(after.slice(before.length))}.`)
  }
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
