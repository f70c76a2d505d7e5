import { compareText } from '../../collections'
import type { CType, Signature } from '../../facts/declarations'
import { baseName } from '../../facts/cxx-names'
import type { Judgement, TypeChange } from './change'
import { judgeEnum } from './enums'
import type { Fate } from './fields'
import { fit, isOpaque, signatureFit, type Step, type Use } from './fit'
import { RecordPair, type SizeUse } from './records'
import type { Linked, Scope, Sides } from '../../release/headers/scope'
import { judgeSignature, judgeType } from './signatures'

/** An export or a type that one reaches, on both sides. */
export interface Node extends Pick<TypeChange, 'name' | 'kind' | 'header'> {
  /** Set for an export. */
  symbol?: string
  record?: RecordPair
  edges: Edge[]
  users: Set<Node>
  judge: (uses: SizeUse[]) => Judgement | null
}

export interface Edge {
  to: Node
  steps: Step[]
  /** The field that it goes through. */
  fate?: Fate
  /** A constructor runs on memory that its caller set aside. */
  constructs?: boolean
}

/** Pairs the types of two sides by where the exports use them, so that no pairing depends on a name. */
export class Graph {
  readonly exports: Node[] = []
  readonly nodes: Node[] = []
  private readonly pairs = new Map<Use['before'], Map<Use['after'], Node>>()
  private readonly unlinked: [Node, () => (Use & Pick<Edge, 'fate' | 'constructs'>)[]][] = []

  constructor(
    private readonly sides: Sides,
    symbols: Iterable<string>,
  ) {
    for (const symbol of [...new Set(symbols)].sort(compareText)) this.addExport(symbol)
    for (const [node, uses] of this.unlinked) {
      for (const { before, after, ...edge } of uses().map((use) => ({ ...use, ...contentOf(sides, use) }))) {
        // A type that moved between packages is still this one's to answer for.
        if (!before.own && !after.own) continue
        const to = this.typeNode(before, after)
        node.edges.push({ to, ...edge })
        to.users.add(node)
      }
    }
  }

  private add(fields: Omit<Node, 'edges' | 'users'>, uses: Graph['unlinked'][number][1]): Node {
    const node = { ...fields, edges: [], users: new Set<Node>() }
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
    const oldClass = sides.before.classOf(symbol)
    const newClass = sides.after.classOf(symbol)
    if (!oldClass || !newClass) return
    this.add({ name: baseName(symbol), kind: 'function', header: oldClass.header, symbol, judge: () => null }, () => [
      { before: oldClass, after: newClass, steps: ['parameter', 'pointer'], constructs: isConstructor(symbol) },
    ])
  }

  private addDeclared(symbol: string, before: Linked, after: Linked): void {
    const { sides } = this
    const common = { name: before.name, kind: before.kind, header: before.header, symbol }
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
      this.add({ ...common, judge: () => judgeSignature(sides, a, b) }, () => signatureFit(sides, a, b).uses)
    } else {
      const typeOf = (declaration: Linked): CType => ('type' in declaration ? declaration.type : declaration)
      // A program may hold its own copy of a variable, of the size that it was built with.
      const { fits, uses } = fit(sides, typeOf(before), typeOf(after), ['result'])
      this.add({ ...common, judge: () => judgeType(sides, typeOf(before), typeOf(after), fits) }, () => uses)
    }
  }

  private typeNode(before: Use['before'], after: Use['after']): Node {
    const known = this.pairs.get(before) ?? new Map<Use['after'], Node>()
    const node = known.get(after) ?? this.newTypeNode(before, after)
    this.pairs.set(before, known.set(after, node))
    return node
  }

  private newTypeNode(before: Use['before'], after: Use['after']): Node {
    const { sides } = this
    const common = { name: sides.before.knownAs(before), header: before.header }
    if (before.kind === 'enum' && after.kind === 'enum') {
      return this.add({ ...common, kind: 'enum', judge: () => judgeEnum(before, after, sides.after) }, () => [])
    }
    if (before.kind === 'record' && after.kind === 'record') {
      const record = new RecordPair(sides, before, after)
      return this.add(
        { ...common, kind: before.union ? 'union' : 'struct', record, judge: (uses) => record.judge(uses) },
        () => [
          ...record.fates
            .filter((fate) => !fate.before.private)
            .flatMap((fate) => fate.uses.map((use) => ({ ...use, fate }))),
          ...record.virtualUses(),
        ],
      )
    }
    const a = before.kind === 'typedef' ? before.type : { tag: before.name }
    const b = after.kind === 'typedef' ? after.type : { tag: after.name }
    const { fits, uses } = fit(sides, a, b)
    const oldCall = callbackOf(sides.before, a)
    const newCall = callbackOf(sides.after, b)
    if (oldCall && newCall) {
      return this.add({ ...common, kind: 'callback', judge: () => judgeSignature(sides, oldCall, newCall) }, () => uses)
    }
    return this.add(
      { ...common, kind: 'typedef', judge: () => judgeType(sides, a, b, fits || isSameHandle(sides, a, b)) },
      () => uses,
    )
  }
}

const CONTAINER =
  /^std::(?:\w+::)?(?:(vector|array|deque|list|span|optional)|shared_ptr|unique_ptr|weak_ptr)<(const )?([\w:]+)( ?\*)?[,>]/

/** The standard library's fields are not recorded, so what a container or a smart pointer holds is read from its name. */
function contentOf(sides: Sides, { before, after, steps }: Use): Use | undefined {
  const [, isSequence, isConst, name = '', isPointer] = CONTAINER.exec(before.name) ?? []
  const a = sides.before.tags.get(name)
  const b = sides.after.tags.get(name)
  if (!a || !b || before.name !== after.name) return undefined
  const pointer: Step = isConst ? 'const pointer' : 'pointer'
  return { before: a, after: b, steps: [...steps, isSequence ? 'array' : pointer, ...(isPointer ? [pointer] : [])] }
}

function isConstructor(symbol: string): boolean {
  return !/~| for /.test(baseName(symbol))
}

function callbackOf(scope: Scope, type: CType): Signature | undefined {
  const outer = scope.shape(type)
  const shape = outer.is === 'pointer' ? scope.shape(outer.to) : outer
  return shape.is === 'function' ? shape.signature : undefined
}

/** A caller only passes a handle on, so a 64-bit number serves as well as a pointer to something opaque. */
function isSameHandle(sides: Sides, before: CType, after: CType): boolean {
  const isHandle = (scope: Scope, type: CType): boolean => {
    const shape = scope.shape(type)
    return shape.is === 'pointer' ? isOpaque(scope.shape(shape.to)) : shape.is === 'integer' && shape.size === 8
  }
  return isHandle(sides.before, before) && isHandle(sides.after, after)
}
