import { lately } from '../../collections'

/** `hipGraphNodeTypeCount` and `HIP_GRAPH_NODE_TYPE_COUNT` give the same words. Numbers are no words. */
export const wordsOf = lately(
  (name): readonly string[] =>
    name
      .replace(/_0x[\da-f]+$/i, '')
      .replace(/([a-z\d])([A-Z])/g, '$1_$2')
      .replace(/([A-Z])([A-Z][a-z])/g, '$1_$2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? [],
)

const RESERVED = /(^| )(reserved|rsvd|resv|unused|spare)( for)?( future)?( use)?$/

/** Whether a name ends by saying that it only keeps a place free. `ReservedMemHigh` names a thing. */
export function isReserved(name: string): boolean {
  return RESERVED.test(
    wordsOf(name)
      .join(' ')
      .replace(/ (shift|width|mask)$/, ''),
  )
}

/** As `isReserved`, with the names that only a field has for it. `reserved_bytes` is room where it is a run of bytes or bits. */
export function isReservedField(name: string, isRun: boolean): boolean {
  const words = wordsOf(name).join(' ')
  return name === '' || RESERVED.test(words) || /(^| )(reserve|pad|padding)$/.test(words) || (isRun && ROOM.test(words))
}

const ROOM = /^(reserved|rsvd|resv|unused|spare) |^pad(ding)? (byte|bit|word)s$/

/** Whether a field's name says that it tells the library how much of the struct the caller knows. Further on, a `size` is some buffer's. */
export function isSizeOrVersion(name: string, isFirst: boolean): boolean {
  const words = wordsOf(name)
    .filter((word) => !/^(major|minor)$/.test(word))
    .join(' ')
  return (
    /^((struct|structure|abi|api) (size|version)|struct (len|length|bytes)|(size of|sizeof) (struct|structure|this))$/.test(
      words,
    ) ||
    (isFirst && /^(cb |st )?(size|version)$/.test(words))
  )
}

/** Whether a field's name says that it holds or leads to a buffer. */
export function isBuffer(name: string): boolean {
  return /^(p |(host|dev|device|base|start) )?(ptr|pointer|data|buf|buffer|addr|address|base|bytes|items|elements|values)$/.test(
    wordsOf(name).join(' '),
  )
}

/** Whether a `void*` of this name is only passed on, and so has no length. */
export function isContext(name: string): boolean {
  return /user|context|ctx|next|handle|priv|arg|reserved/i.test(name)
}

/** Whether a constant's name says that it tells which version or build this is. */
export function isVersion(name: string): boolean {
  const words = wordsOf(name).join(' ')
  return (VERSION.test(words) || VERSION_PART.test(words)) && !/(row|col|column) major|conversion|inversion/.test(words)
}

const VERSION =
  /version\b|\b(ver|vernum|revision|git|githash)\b|\b(major|minor|micro|patch ?level|release candidate|rc|table step|tweak|year|(api|abi|feature) level|abi (tag|id|number)|(header|api|abi|spec|lib) date)$/
/** These words have other meanings too, as in `MEM_COMMIT` and `ORDER_RELEASE`. */
const VERSION_PART =
  /^(\w+ )?((lib|api|abi|sdk|interface) )?(patch|rev|build|release|commit|timestamp|abi|date)$|\b(build|release|commit|source) (id|number|num|name|date|time|timestamp|hash)$/

/** Whether a constant stands for several flags together, and has only gained some. The old value still means what it did. */
export function isWiderUnion(name: string, before: bigint, after: bigint): boolean {
  const isSeveral = before > 0n && (before & (before - 1n)) !== 0n
  const isNamed = /\ball\b|\b(supported|valid|known) (flags|bits|mask)$/.test(wordsOf(name).join(' '))
  return isSeveral && isNamed && (after & before) === before
}

/** Whether a class's name says that its users write the subclasses. */
export function isHook(name: string): boolean {
  return /^(listener|callback|observer|handler|visitor|sink|delegate|allocator|logger|hook|plugin)s?$/.test(
    wordsOf(name).at(-1) ?? '',
  )
}

/** Whether a parameter may tell how much room another has. */
export function tellsExtent(name: string): boolean {
  return /size|len|bytes|count|num|entries|cap|max|^(n|sz)$/i.test(name)
}
