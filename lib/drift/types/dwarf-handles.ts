import type { CType, Declaration, RecordDeclaration, Signature } from '../../facts/declarations'
import { DEEPEST, Scope } from '../../release/headers/scope'

/** Whether headers define a record. Undefined where they do not name it. */
export type IsDefined = (name: string) => boolean | undefined

function pointee(scope: Scope, type: CType | undefined): CType | undefined {
  const shape = type === undefined ? undefined : scope.shape(type)
  return shape?.is === 'pointer' ? shape.to : undefined
}

function recordAt(scope: Scope, type: CType | undefined): RecordDeclaration | undefined {
  const target = pointee(scope, type)
  const shape = target === undefined ? undefined : scope.shape(target)
  return shape?.is === 'record' ? shape.tag : undefined
}

/** The records that some export gives a pointer to. A function that returns what it was given shows nothing. */
function handedOut(scope: Scope, declarations: Declaration[]): Set<RecordDeclaration | undefined> {
  return new Set(
    declarations.flatMap((each) => {
      if (each.kind === 'variable') return recordAt(scope, each.type)
      if (each.kind !== 'function') return []
      const types = each.parameters.map(({ type }) => type)
      const result = recordAt(scope, each.returns)
      return [
        types.some((type) => recordAt(scope, type) === result) ? undefined : result,
        ...[each.returns, ...types].map((type) => recordAt(scope, pointee(scope, type))),
      ]
    }),
  )
}

/**
 * DWARF defines every struct, whether callers can see into it or not. This makes opaque all that callers of `symbols`
 * need not know: what headers keep opaque, and what they only hold through a pointer that the library gave them.
 * A pointer in a field may as well lead to private state as to the caller's data, and `followsFields` says which.
 */
export function withOpaqueHandles(
  declarations: Declaration[],
  symbols: string[],
  isDefined: IsDefined,
  followsFields: boolean,
): Declaration[] {
  const scope = new Scope(declarations)
  const handles = handedOut(scope, declarations)
  const visible = new Set<RecordDeclaration>()
  const call = ({ returns, parameters }: Signature, depth: number): void => {
    for (const type of [returns, ...parameters.map(({ type }) => type)]) visit(type, 'value', true, depth)
  }
  const visit = (type: CType, how: 'value' | 'pointer', trustsPointers: boolean, depth = 0): void => {
    const shape = scope.shape(type)
    if (depth > DEEPEST) return
    if (shape.is === 'pointer') visit(shape.to, 'pointer', trustsPointers, depth + 1)
    else if (shape.is === 'array') visit(shape.of, how, trustsPointers, depth + 1)
    else if (shape.is === 'function') call(shape.signature, depth + 1)
    else if (shape.is === 'record') {
      const { tag } = shape
      if (how === 'value' || (isDefined(tag.name) ?? (trustsPointers && !handles.has(tag)))) visible.add(tag)
    }
  }
  for (const symbol of symbols) {
    const declaration = scope.declarationOf(symbol)
    if (declaration?.kind === 'function') call(declaration, 0)
    else if (declaration) visit(declaration.type, 'value', true)
  }
  for (const { fields, virtuals = [] } of visible) {
    for (const field of fields) if (!field.private) visit(field.type, 'value', followsFields)
    for (const method of virtuals) call(method, 0)
  }
  return declarations.map((each) =>
    each.kind === 'record' && each.own && !visible.has(each) ? { ...each, size: null, fields: [], virtuals: [] } : each,
  )
}
