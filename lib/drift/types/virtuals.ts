import { lastPart, withoutArguments } from '../../facts/cxx-names'
import type { RecordDeclaration, Virtual } from '../../facts/declarations'
import { DEEPEST, type Scope, scopeOfName, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { listed } from '../../words'
import type { Sentences } from './change'
import { signatureFit } from './fit'
import { isHook } from './names'
import { machineType } from './machine-type'
import type { SizeUse } from './uses'

const names = (methods: Virtual[]): string =>
  listed(methods.map(({ name }) => (name === '~' ? 'the destructor' : name)))

const overloadOf = (method: Virtual): string => `${method.name} ${spell(method)} ${method.onConst}`

function basesOf(scope: Scope, { fields }: RecordDeclaration, isVirtual: boolean): RecordDeclaration[] {
  return fields.flatMap(({ base, virtual, type }) => {
    const shape = scope.shape(type)
    return base && Boolean(virtual) === isVirtual && shape.is === 'record' ? shape.tag : []
  })
}

/** The slots that come before a class's own: those of its first base that has any. */
function inheritedSlots(scope: Scope, record: RecordDeclaration, depth = 0): number {
  for (const base of depth < DEEPEST ? basesOf(scope, record, false) : []) {
    const slots = inheritedSlots(scope, base, depth + 1) + (base.virtuals?.length ?? 0)
    if (slots > 0) return slots
  }
  return 0
}

function virtualBasesAt(scope: Scope, record: RecordDeclaration): number | undefined {
  const alignment = basesOf(scope, record, true).find(({ fields }) => fields.length > 0)?.alignment
  return alignment && record.ownSize ? Math.ceil(record.ownSize / alignment) * alignment : undefined
}

/** Whether programs hold virtual tables for a class, as they do for a subclass of their own. */
function isImplementedByCallers(
  before: RecordDeclaration,
  after: RecordDeclaration,
  uses: SizeUse[],
): boolean | 'maybe' {
  if (before.final || !uses.some((use) => use === 'taken' || use === 'caller')) return false
  if (uses.includes('library')) return uses.includes('taken') && (isHook(before.name) || 'maybe')
  const isForSubclasses =
    before.abstract || after.abstract || before.virtuals?.every(({ inline, name }) => inline || name === '~')
  return Boolean(isForSubclasses) || 'maybe'
}

/** Whether programs can construct a class whose virtual table only the library has. */
function isMadeByCallers(scope: Scope, { name, abstract, virtuals = [], forbids }: RecordDeclaration): boolean {
  const plain = withoutArguments(name)
  const constructors = scope.sources.get(`${plain}::${lastPart(plain)}`)?.overloads ?? [{ takes: 0 }]
  // A public constructor that wants the library's hidden state is for the library's own use.
  const isHidden = (word: string): boolean =>
    [word, scopeOfName(plain) + word, `${plain}::${word}`].some((each) => scope.tags.get(each)?.size === null)
  return (
    scope.isDetailed &&
    !abstract &&
    !forbids?.includes('destroy') &&
    virtuals.some(({ inline }) => !inline) &&
    constructors.some(({ access, types = '' }) => access === undefined && !types.split(/\W+/).some(isHidden))
  )
}

export function judgeVirtuals(
  sides: Sides,
  older: RecordDeclaration,
  newer: RecordDeclaration,
  uses: SizeUse[],
  out: Sentences,
): void {
  const before = older.virtuals ?? []
  const after = newer.virtuals ?? []
  const oldNames = new Set(before.map(({ name }) => name))
  const isShifted =
    sides.before.isDetailed && inheritedSlots(sides.before, older) !== inheritedSlots(sides.after, newer)
  const broken = before.filter((method, slot) => {
    const now = after[slot]
    const isOther =
      now &&
      (now.name === method.name
        ? overloadOf(now) !== overloadOf(method) && after.some((each) => overloadOf(each) === overloadOf(method))
        : oldNames.has(now.name) || after.some(({ name }) => name === method.name))
    return !now || isOther || isShifted || !signatureFit(sides, method, now).fits
  })
  for (const method of broken) {
    const slot = before.indexOf(method)
    const now = after[slot]
    out.breakage.push([slot, machineType(sides.before, method), now?.name, now && machineType(sides.after, now)])
  }
  const [was, is] = [basesOf(sides.before, older, true), basesOf(sides.after, newer, true)].map((bases) =>
    bases.map(({ name }) => name),
  ) as [string[], string[]]
  if (was.some((name, at) => is[at] !== name && is.includes(name))) {
    out.reasons.push(`Its virtual bases changed their order, from ${listed(was)} to ${listed(is)}.`)
    out.breakage.push(['virtual bases', is])
  }
  const start = virtualBasesAt(sides.before, older)
  const newStart = virtualBasesAt(sides.after, newer)
  // Code that knows an object's whole type does not look its virtual bases up.
  if (start && newStart && start !== newStart && uses.includes('caller') && out.reasons.length === 0) {
    out.reasons.push(`Its virtual bases moved from offset ${start} to ${newStart}, and the caller allocates it.`)
    out.breakage.push(['virtual bases', start, newStart])
  }
  if (out.reasons.length > 0 && out.witness.length === 0 && was[0])
    out.witness.push(`${older.name} whole; ${was[0]}& base = whole; // Old programs look for the base elsewhere.`)
  if (broken[0]) {
    out.reasons.push(`Virtual methods that changed their slot or signature: ${names(broken)}.`)
    out.witness.push(
      `// A call of ${older.name}::${broken[0].name} that was compiled before now runs another method, or passes the wrong arguments.`,
    )
    return
  }

  const added = after.slice(before.length)
  const emptied = after.filter(({ pure }, slot) => pure && before[slot] && !before[slot].pure)
  if (emptied[0] && isMadeByCallers(sides.before, older)) {
    out.reasons.push(`Virtual methods that became pure: ${names(emptied)}, and callers can make objects of the class.`)
    out.breakage.push(['Virtual methods that became pure', emptied.map(({ name }) => name)])
    out.witness.push(
      `${older.name}* used = new ${older.name}; // Its table is the library's, where ${emptied[0].name} now aborts.`,
    )
    return
  }
  const isImplemented = isImplementedByCallers(older, newer, uses)
  for (const [methods, heading] of [
    [added, 'Virtual methods added at the end'],
    [emptied, 'Virtual methods that became pure'],
  ] as const) {
    if (!methods[0]) continue
    const sentence = `${heading}: ${names(methods)}`
    if (!isImplemented) out.notes.push(`${sentence}.`)
    else {
      if (isImplemented === 'maybe') out.doubts.push(`${sentence}. That breaks a program that derives from the class.`)
      else out.reasons.push(`${sentence}, and callers implement the class.`)
      if (isImplemented === true) out.breakage.push([heading, methods.map(({ name }) => name)])
      out.witness.push(
        `struct Mine : ${older.name} { /* compiled before, so it has no ${methods[0].name} for the library to call */ };`,
      )
    }
  }
}
