import { groupBy } from '@/lib/collections'
import { lastPart } from '@/lib/facts/cxx-names'
import type { RecordDeclaration } from '@/lib/facts/declarations'
import { contentHash } from '@/lib/facts/fact-set'
import { LEFT_TO_LIBRARY, PARTLY_LEFT, EXTERN_TEMPLATE } from '@/lib/facts/mentions'
import { type Callable, classIn, exceptionPromise, parameterName } from './heads'
import { overloadOf } from './overloads'
import { placed, type Source } from './source-names'
import { isTemplated, qualified, type Statement } from './statements'
import { afterGroup, isWord, splitList } from './tokens'

type Routine = Statement & { callable: Callable; name: string }

const ownerOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('::')))
const ends = ({ callable }: Routine, word: string): boolean => callable.after.at(-1) === word
const isDefinition = (routine: Routine): boolean => routine.body !== null || ends(routine, 'default')
/** A copy or move constructor or assignment, which the compiler writes where a class has none. */
const isCopying = ({ name, callable: { parameters, path } }: Routine): boolean => {
  const owner = ownerOf(name).split('::').at(-1) ?? ''
  return (
    [owner, 'operator='].includes(path.at(-1) ?? '') &&
    parameters.length === 1 &&
    Boolean(parameters[0]?.slice(0, 2).includes(owner))
  )
}
const moves = ({ callable }: Routine): boolean => Boolean(callable.parameters[0]?.join('').includes('&&'))

/** What the code in a unit's own headers does, and what it leaves to the library. Names have no template arguments. */
export class InlineCode {
  private readonly routines: Map<string, Routine[]>
  private readonly members: Map<string, Statement[]>
  /** For each class, the words in those of its bodies that a program can come to run. */
  private readonly words = new Map<string, Set<string>>()
  /** The words after a `.`, an `->` or a `::` in any body. */
  private readonly selected = new Set<string>()

  /** The functions whose result some body indexes. */
  readonly indexedCalls = new Set<string>()

  constructor(private readonly statements: Statement[]) {
    const routines = statements.flatMap((each): Routine[] =>
      each.callable && !each.isInstantiation
        ? [{ ...each, callable: each.callable, name: qualified(each, each.callable.path) }]
        : [],
    )
    this.routines = groupBy(routines, ({ name }) => name)
    this.members = groupBy(statements, ({ scope }) => qualified({ scope, rest: [] }, []))
    // Default arguments and the initializers of fields are compiled into programs too.
    for (const [owner, members] of this.members) {
      const values = members.flatMap(({ rest }) =>
        rest.includes('=') && rest[0] !== 'using' ? rest.slice(rest.indexOf('=')) : [],
      )
      const called = values.filter((token, at) => isWord(token) && values[at + 1] === '(')
      if (this.isClass(owner)) this.words.set(owner, new Set(called))
    }
    let waiting = routines.filter(({ body }) => body)
    for (let count = Infinity; waiting.length < count;) {
      count = waiting.length
      waiting = waiting.filter((routine) => !this.follow(routine))
    }
  }

  private follow({ name, body, callable }: Routine): boolean {
    const isPrivate = this.declared(name).every(({ access }) => access === 'private')
    const last = callable.path.at(-1) as string
    if (isPrivate && !last.startsWith('operator') && !this.uses(ownerOf(name), last)) return false
    // A parameter hides a field of its name, except among a constructor's initializers.
    const hidden = new Set(body?.[0] === ':' ? [] : callable.parameters.map(parameterName))
    const words = (body ?? []).filter(
      (token, at) => isWord(token) && (!hidden.has(token) || /^(\.|->|::)$/.test(body?.[at - 1] ?? '')),
    )
    for (let owner = ownerOf(name); this.isClass(owner); owner = ownerOf(owner)) {
      const known = this.words.get(owner) ?? new Set()
      this.words.set(owner, known)
      for (const word of words) known.add(word)
    }
    body?.forEach((token, at) => {
      if (token === '.' || token === '->' || token === '::') this.selected.add(body[at + 1] ?? '')
      if (token === '(' && /^[[+]$/.test(body[afterGroup(body, at)] ?? '')) this.indexedCalls.add(body[at - 1] ?? '')
    })
    return true
  }

  private isClass(name: string): boolean {
    return this.members.get(name)?.[0]?.scope.at(-1)?.is.endsWith('namespace') === false
  }

  /** A definition outside its class repeats neither the access nor the default arguments. */
  private declared(name: string): Routine[] {
    const all = this.routines.get(name) ?? []
    const inPlace = all.filter(({ callable }) => callable.path.length === 1)
    return inPlace.length > 0 ? inPlace : all
  }

  /** Whether code that programs compile names a private member. */
  uses(owner: string, member: string): boolean {
    if (this.words.get(owner)?.has(member)) return true
    return this.selected.has(member) && (this.members.get(owner) ?? []).some(({ rest }) => rest[0] === 'friend')
  }

  /** Whether programs compile a constructor that gives a field its default value. */
  initializes(owner: string, field: string): boolean {
    const constructors = this.routines.get(`${owner}::${lastPart(owner)}`)
    if (constructors && !constructors.some(isDefinition)) return false
    return (this.members.get(owner) ?? []).some(
      ({ callable, rest }) =>
        !callable && rest.some((token, at) => token === field && /^[={]$/.test(rest[at + 1] ?? '')),
    )
  }

  /** Whether programs compile a class's destructor or copy constructor, as they do an implicit one. */
  copiesOrDestroys(owner: string): boolean {
    const name = lastPart(owner)
    const copies = this.routines.get(`${owner}::${name}`)?.filter(isCopying)
    return [this.routines.get(`${owner}::~${name}`), copies].some((some) => !some?.length || some.some(isDefinition))
  }

  /** Whether a class declares how it is copied or moved, and allows programs no copy. */
  forbidsCopies(owner: string): boolean {
    const declared = this.declared(`${owner}::${lastPart(owner)}`).filter(isCopying)
    const copies = (each: Routine): boolean =>
      each.access === 'public' &&
      !ends(each, 'delete') &&
      each.callable.parameters[0]?.filter((token) => token === '&').length === 1
    return declared.length > 0 && !declared.some(copies)
  }

  /** What a class's declarations keep programs from doing, as a record's `forbids` has it. */
  forbidden(owner: string): string[] {
    const isOpen = (each: Routine): boolean => each.access === 'public' && !ends(each, 'delete')
    const isShut = (all: Routine[], allows: (each: Routine) => boolean): boolean => all.length > 0 && !all.some(allows)
    const mayThrow = ({ callable }: Routine): boolean => exceptionPromise(callable.after) !== 'noexcept'
    const virtuals = (this.members.get(owner) ?? []).flatMap(({ callable }) =>
      callable && (callable.before.includes('virtual') || callable.after.includes('override')) ? callable.path : [],
    )
    return [
      ...(isShut(this.declared(`${owner}::~${lastPart(owner)}`), isOpen) ? ['destroy'] : []),
      ...(isShut(this.declared(`${owner}::operator=`).filter(isCopying), (each) => isOpen(each) && !moves(each))
        ? ['assign']
        : []),
      ...[...new Set(virtuals)].flatMap((name) =>
        isShut(this.declared(`${owner}::${name}`), mayThrow) ? `throw ${name}` : [],
      ),
    ]
  }

  /** What the compiler writes, or what depends on an expression, is left out. */
  nothrow(owner: string): Pick<RecordDeclaration, 'nothrow'> {
    const last = lastPart(owner)
    const specials = [`~${last}`, last, 'operator='].flatMap((name) => this.declared(`${owner}::${name}`))
    const entries = specials.flatMap((each): [string, boolean][] => {
      const { after, path } = each.callable
      const promise = exceptionPromise(after)
      if (each.access === 'private' || ends(each, 'delete') || promise === 'conditional') return []
      const isSaid = promise !== undefined || after.includes('noexcept')
      if (path.at(-1) === `~${last}`) return isSaid && !promise ? [['destructor', false]] : []
      const role = `${moves(each) ? 'move' : 'copy'} ${path.at(-1) === last ? 'constructor' : 'assignment'}`
      return isCopying(each) && (isSaid || !ends(each, 'default')) ? [[role, promise !== undefined]] : []
    })
    return entries.length > 0 ? { nothrow: Object.fromEntries(entries) } : {}
  }

  /** Deleted methods count, which castxml leaves out. */
  hasMethods(owner: string): boolean {
    return (this.members.get(owner) ?? []).some(({ callable }) => callable)
  }

  /** The overloads of a name that no header defines. A declaration and its definition take as many parameters. */
  private undefinedOf(all: Routine[]): Routine[] {
    const apart = all.filter(
      (each) => isDefinition(each) && (each.callable.path.length > 1 || !this.isClass(ownerOf(each.name))),
    )
    return all.filter(
      (each) =>
        !['delete', '0'].some((word) => ends(each, word)) &&
        !isDefinition(each) &&
        !apart.some(
          ({ callable, templates }) =>
            callable.parameters.length === each.callable.parameters.length &&
            (templates.at(-1)?.length === 0) === (each.templates.at(-1)?.length === 0),
        ),
    )
  }

  /** The templates whose instances programs take from the library, as `mentions.ts` marks them. */
  leftToLibrary(): string[] {
    const left = [...this.routines.values()].flatMap((all) => {
      const open = this.undefinedOf(all).filter(
        (each) =>
          isTemplated(each) &&
          (each.access !== 'private' || this.uses(ownerOf(each.name), each.callable.path[0] ?? '')),
      )
      if (!open[0]) return []
      // A symbol spells an operator by a code, so all of a scope's share one name.
      const name = qualified(open[0], open[0].callable.path, true).replace(/\boperator\W.*/, 'operator')
      const isMixed =
        name.endsWith('operator') || all.some((each) => isDefinition(each) && each.templates.at(-1)?.length !== 0)
      return name + (isMixed ? PARTLY_LEFT : LEFT_TO_LIBRARY)
    })
    const defined = new Set(
      this.statements.flatMap(({ callable, templates, rest }) =>
        !callable && templates.length > 0 ? rest.filter((_, at) => rest[at - 1] === '::') : [],
      ),
    )
    const variables = this.statements.flatMap((each) => {
      const { callable, rest, access } = each
      const name = rest[rest.includes('[') ? rest.indexOf('[') - 1 : rest.length - 1]
      const isDeclared =
        !callable &&
        isTemplated(each) &&
        access !== 'private' &&
        /^(static|extern)$/.test(rest[0] ?? '') &&
        !rest.some((token) => /^([={]|inline)$/.test(token))
      return isDeclared && isWord(name) && !defined.has(name) ? qualified(each, [name], true) + LEFT_TO_LIBRARY : []
    })
    const instantiated = this.statements.flatMap((each) => {
      const path = each.isInstantiation && each.tokens[0] === 'extern' && (classIn(each) ?? each.callable)?.path
      return path ? qualified(each, path, true) + EXTERN_TEMPLATE : []
    })
    return [...left, ...variables, ...instantiated]
  }

  /** The declarations that no header defines, so that programs take their code from the library. */
  undefinedRoutines(): Routine[] {
    return [...this.routines.values()].flatMap((all) => this.undefinedOf(all))
  }

  /** For each word, the functions that may hand what it names to the library, unseen by any signature that castxml gives. */
  *handovers(isExport: (name: string) => boolean): Iterable<[word: string, routine: string]> {
    for (const all of this.routines.values()) {
      for (const { tokens, callable } of this.undefinedOf(all).filter(isTemplated))
        for (const word of tokens.filter(isWord)) yield [word, callable.path.at(-1) as string]
      for (const { body, tokens } of all) {
        const called = body?.find((token, at) => body[at + 1] === '(' && isExport(token))
        if (body && called) for (const word of new Set([...tokens, ...body].filter(isWord))) yield [word, called]
      }
    }
  }

  /** The words among the arguments that inline code gives to exports, but for the code's own parameters. */
  *passed(isExport: (name: string) => boolean): Iterable<{ word: string; callee: string; place: number }> {
    for (const { body, callable } of this.statements) {
      for (let at = 0; body && at < body.length; at++) {
        const callee = body[at] as string
        if (body[at + 1] !== '(' || !isExport(callee)) continue
        const own = callable?.parameters.map(parameterName) ?? []
        const start = at + 2
        at = afterGroup(body, at + 1) - 1
        for (const [place, tokens] of splitList(body.slice(start, at)).entries())
          for (const word of tokens) if (isWord(word) && !own.includes(word)) yield { word, callee, place }
      }
    }
  }

  sources(): Source[] {
    return [...this.routines].flatMap(([name, all]): Source[] => {
      const declared = this.declared(name)
      const last = lastPart(name)
      const isSpecial = `::${ownerOf(name)}`.endsWith(`::${last}`)
      const overloads = declared
        .filter((each) => !ends(each, 'delete') && !isCopying(each))
        .map((each) => ({
          ...overloadOf(each, declared),
          ...(isSpecial && each.access === 'private' && this.uses(ownerOf(name), last) && { inlined: true as const }),
        }))
      const isPlain = (each: Routine): boolean => !each.body && !isTemplated(each) && each.callable.after.length === 0
      if (
        last.startsWith('~') ||
        (!isSpecial &&
          all.every(isPlain) &&
          overloads.every(({ defaults, explicit, promises }) => !defaults && !explicit && !promises))
      )
        return []
      // No fact tells which arguments a template accepts, so its head counts as its code.
      const bodies = all.flatMap((each) =>
        each.body ? [...(each.templates.length > 0 ? each.tokens : []), ...each.body] : [],
      )
      const code = bodies.length > 0 && { code: contentHash(bodies.join(' ')).slice(0, 5) }
      return [{ name, form: 'function', ...placed(declared[0] as Routine), overloads, ...code }]
    })
  }
}
