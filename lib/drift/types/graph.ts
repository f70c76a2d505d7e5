import { compareText } from '../../collections'
import { baseName } from '../../facts/cxx-names'
import type {
  CType,
  Declaration,
  Field,
  RecordDeclaration,
  Signature,
  SourceDeclaration,
} from '../../facts/declarations'
import { DEEPEST, scopeOfName, type Linked, type Sides, type Tag } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { type Judgement, type TypeChange } from './change'
import { type Channel, channelsIn } from './channels'
import { judgeEnum } from './enums'
import type { Fate } from './fields'
import { fit, signatureFit, withExtent, type Step, type Use } from './fit'
import { extentOf, handsOutArray } from './indexing'
import { RecordPair } from './records'
import { callbackOf, isSameHandle, judgeSignature, judgeType, judgeVariable } from './signatures'
import { asSample, judgeTemplate } from './templates'
import type { SizeUse } from './uses'

/** An export or a type that one reaches, on both sides. */
export interface Node extends Pick<TypeChange, 'name' | 'kind' | 'header'> {
  line?: number
  channels: Channel[]
  /** Set for an export. */
  symbol?: string
  record?: RecordPair
  edges: Edge[]
  users: Set<Node>
  judge: (uses: SizeUse[]) => Judgement | null
}

interface Edge {
  to: Node
  steps: Step[]
  /** The field that it goes through. */
  fate?: Fate
  /** A constructor runs on memory that its caller set aside. */
  constructs?: boolean
  isThis?: boolean
}

type Link = Use & Omit<Edge, 'to'>

const placeOf = ({ header, line }: Declaration): Pick<Node, 'header' | 'line'> => ({ header, line })

/** Pairs the types of two sides by where the exports use them, so that no pairing depends on a name. */
export class Graph {
  readonly exports: Node[] = []
  readonly nodes: Node[] = []
  private readonly pairs = new Map<Use['before'], Map<Use['after'], Node>>()
  /** Leads to the types that no export is known to reach. */
  readonly root: Node = {
    name: '',
    kind: 'function',
    header: '',
    channels: [],
    edges: [],
    users: new Set(),
    judge: () => null,
  }
  private readonly declared = new Map<Declaration, Node>()
  private readonly unlinked: [Node, () => Link[]][] = []

  constructor(
    private readonly sides: Sides,
    private readonly symbols: ReadonlySet<string>,
  ) {
    for (const symbol of [...symbols].sort(compareText)) this.addExport(symbol)
    this.link()
  }

  nodeOf(old: Declaration): Node | undefined {
    return this.declared.get(old)
  }

  addRoot(before: Tag, after: Tag, owner: 'caller' | 'library'): Node {
    const steps: Step[] = owner === 'caller' ? ['parameter', 'pointer'] : ['result', 'const pointer']
    this.carry(this.root, [steps], before, after)
    return this.typeNode(before, after)
  }

  /** Lets a type travel through untyped places of a node. */
  carry(node: Node, ways: Step[][], before: Tag, after: Tag): void {
    this.unlinked.push([node, () => ways.map((steps) => ({ before, after, steps }))])
    this.link()
  }

  private link(): void {
    for (const [node, uses] of this.unlinked) {
      for (const { before, after, ...edge } of uses()) {
        // A type that moved between packages is still this one's to answer for.
        if (!before.own && !after.own) continue
        const to = this.typeNode(before, after)
        node.edges.push({ to, ...edge })
        to.users.add(node)
      }
    }
    this.unlinked.length = 0
  }

  private add(fields: Omit<Node, 'edges' | 'users' | 'channels'> & Partial<Node>, uses: () => Link[]): Node {
    const node = { channels: [], ...fields, edges: [], users: new Set<Node>() }
    this.nodes.push(node)
    this.unlinked.push([node, uses])
    if (node.symbol !== undefined) this.exports.push(node)
    return node
  }

  private addExport(symbol: string): void {
    const { sides } = this
    const before = sides.before.declarationOf(symbol)
    const after = sides.after.declarationOf(symbol)
    if (before && after) return this.addDeclared(symbol, before, after)
    const name = baseName(symbol)
    const oldClass = sides.before.classOf(symbol)
    const template = symbol.startsWith('_Z') ? sides.before.sources.get(name) : undefined
    const owners = oldClass ? [oldClass] : sides.before.instancesFor(symbol)
    // Each program has its own copy of what the headers define.
    if (!oldClass && template?.code && !owners.some(({ extern }) => extern)) return
    const paired = (olds: RecordDeclaration[]): Omit<Use, 'steps'>[] =>
      olds.flatMap((old) => {
        const now = oldClass ? sides.after.classOf(symbol) : sides.after.tags.get(old.name)
        return now?.kind === 'record' ? { before: old, after: now } : []
      })
    const classes = paired(owners)
    const taken = template && owners.length === 0 ? paired(sides.before.instancesIn(symbol)) : []
    const at = classes[0]?.before ?? template
    if (!oldClass) this.addMember(symbol, name, owners)
    if (!at) return
    const constructs = /(^|::)(\w+)::\2$/.test(name) && !isForLibraryAlone(template)
    // Nothing gives the signature of a template's instance, so whatever its declaration names may pass.
    const channels: Channel[] =
      template && !oldClass ? [{ steps: ['parameter', 'pointer'], isLikely: false, name }] : []
    this.add({ name, kind: 'function', ...placeOf(at), symbol, channels, judge: () => null }, () => [
      ...taken.map((pair): Link => ({ ...pair, steps: ['parameter', 'pointer'] })),
      ...classes.flatMap((pair): Link[] => [
        { ...pair, steps: ['parameter', 'pointer'], constructs, isThis: true },
        ...((constructs && this.typeNode(pair.before, pair.after).record?.constructorUses()) || []),
      ]),
    ])
  }

  /** The instances that the headers have of a class template stand for the one that the library exports a method of. */
  private addMember(symbol: string, name: string, instances: RecordDeclaration[]): void {
    const { sides } = this
    const owner = scopeOfName(name).slice(0, -2)
    const template = sides.before.sources.get(owner)
    if (template?.layout && !instances.some(({ size }) => size !== null) && !this.declared.has(template)) {
      const judge = (): Judgement | null => judgeTemplate(template, sides.after.sources.get(owner))
      const node = this.add({ name: owner, kind: 'struct', ...placeOf(template), symbol, judge }, () => [])
      this.declared.set(template, node)
    }
    const [sample] = instances
    for (const old of sides.before.functions.get(`${sample?.name}::${name.slice(owner.length + 2)}`) ?? []) {
      const now = sides.after.declarationOf(old.symbol ?? '')
      if (!now || this.declared.has(old) || this.symbols.has(old.symbol ?? '')) continue
      this.addDeclared(symbol, old, now)
      const node = this.declared.get(old) as Node
      const { judge } = node
      node.judge = (uses) => asSample(judge(uses), old, now)
    }
  }

  private addDeclared(symbol: string, before: Linked, after: Linked): void {
    const { sides } = this
    const common = { name: before.name, kind: before.kind, ...placeOf(before), symbol }
    if (before.kind === 'function' && after.kind === 'function') {
      const withThis = ({ receiver, ...signature }: typeof before): Signature => ({
        ...signature,
        parameters: [
          ...(receiver ? [{ name: 'this', type: { pointer: { tag: receiver } } }] : []),
          ...signature.parameters,
        ],
      })
      const a = withThis(before)
      const b = withThis(after)
      const witness = before.receiver
        ? `// Old programs call ${before.name} as ${spell(a)}.`
        : `std::add_pointer_t<${spell(before)}> used = ${before.name};`
      const channels = channelsIn(sides.before, before, before.name)
      const isThis = ({ before: tag, steps }: Use): boolean => tag.name === before.receiver && steps[0] === 'parameter'
      const extent = !before.receiver && handsOutArray(sides.before, before) ? 'array' : null
      // No program calls a private method, unless inline code does.
      const isCalled = !sides.before.isDetailed || before.access !== 'private' || before.inlined
      const judge = (): Judgement | null => (isCalled ? judgeSignature(sides, a, b, witness, true) : null)
      const node = this.add({ ...common, channels: isCalled ? channels : [], judge }, () =>
        withExtent(signatureFit(sides, a, b, [], before.name), extent)
          .uses.map((use) => ({ ...use, isThis: isThis(use) }))
          .filter((use) => isCalled || use.isThis),
      )
      this.declared.set(before, node)
    } else {
      const typeOf = (declaration: Linked): CType => ('type' in declaration ? declaration.type : declaration)
      // A program may hold its own copy of a variable, of the size that it was built with.
      const { fits, uses } = fit(sides, typeOf(before), typeOf(after), ['result'])
      const judge = (): Judgement => judgeVariable(sides, typeOf(before), typeOf(after), fits, before.name)
      const isPointer = sides.before.shape(typeOf(before)).is === 'pointer'
      const extent = isPointer ? extentOf(sides.before, { name: before.name, type: typeOf(before) }, [], true) : null
      this.declared.set(
        before,
        this.add({ ...common, judge }, () => withExtent({ fits, uses }, extent).uses),
      )
    }
  }

  private typeNode(before: Use['before'], after: Use['after']): Node {
    const known = this.pairs.get(before) ?? new Map<Use['after'], Node>()
    const node = known.get(after) ?? this.newTypeNode(before, after)
    this.pairs.set(before, known.set(after, node))
    this.declared.set(before, node)
    return node
  }

  private newTypeNode(before: Use['before'], after: Use['after']): Node {
    const { sides } = this
    const common = { name: sides.before.knownAs(before), ...placeOf(before) }
    if (before.kind === 'enum' && after.kind === 'enum') {
      return this.add({ ...common, kind: 'enum', judge: () => judgeEnum(before, after, sides) }, () => [])
    }
    if (before.kind === 'record' && after.kind === 'record') {
      const record = new RecordPair(sides, before, after)
      const node: Node = this.add(
        {
          ...common,
          kind: before.union ? 'union' : 'struct',
          record,
          channels: before.fields.flatMap(({ name, type, private: isPrivate }) =>
            isPrivate ? [] : channelsIn(sides.before, type, name),
          ),
          judge: (uses) => record.judge(uses, (field) => isHandedDown(node, field)),
        },
        () => [
          ...record.fates
            .filter((fate) => !fate.before.private || fate.before.inlined)
            .flatMap((fate) => fate.uses.map((use) => ({ ...use, fate }))),
          ...record.virtualUses(),
        ],
      )
      return node
    }
    const a = before.kind === 'typedef' ? before.type : { tag: before.name }
    const b = after.kind === 'typedef' ? after.type : { tag: after.name }
    const { fits, uses } = fit(sides, a, b)
    const oldCall = callbackOf(sides.before, a)
    const newCall = callbackOf(sides.after, b)
    if (oldCall && newCall) {
      return this.add(
        {
          ...common,
          kind: 'callback',
          channels: channelsIn(sides.before, a, ''),
          judge: () =>
            judgeSignature(sides, oldCall, newCall, `static_assert(std::is_same_v<${common.name}, ${spell(a)}>);`),
        },
        () => uses,
      )
    }
    return this.add(
      {
        ...common,
        kind: 'typedef',
        judge: () => judgeType(sides, a, b, fits || isSameHandle(sides, a, b), common.name),
      },
      () => uses,
    )
  }
}

/** Whether no program can call one of a class's constructors. */
function isForLibraryAlone(constructors: SourceDeclaration | undefined): boolean {
  const all = constructors?.overloads ?? []
  return all.length > 0 && all.every(({ access, inlined }) => access === 'private' && !inlined)
}

/** Whether a class is reached only as a base, and what derives from it has one of its old fields in the same place. */
function isHandedDown(base: Node, field: Field, depth = 0): boolean {
  return [...base.users].every((user) =>
    user.edges.every(({ to, fate }) => {
      if (to !== base) return true
      if (!fate?.before.base || fate.before.virtual || depth > DEEPEST) return false
      const placed = { ...field, bitOffset: fate.before.bitOffset + field.bitOffset }
      return user.record?.keeps(placed) || isHandedDown(user, placed, depth + 1)
    }),
  )
}
