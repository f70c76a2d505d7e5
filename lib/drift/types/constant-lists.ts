// Macros have no enum around them, so only names and values show which of them form one list of codes or flags.
import { groupBy } from '../../collections'
import { isVersion, wordsOf } from './names'
import { Bounds, isSentinel, OPERATION } from './sentinels'

interface Entry {
  name: string
  value: string
}

/** What a constant is among those that share its prefix. */
export interface Standing {
  /** It is one of a run of codes or of bits. */
  isListed: boolean
  /** It comes last in a run of codes. */
  isEnd: boolean
  /** `MAX` beside `SUM` is an operation. */
  isOperation: boolean
  /** It and the others, as if they were an enum. */
  family: Entry[]
}

function prefixOf(name: string): string {
  const words = wordsOf(name)
  return words.slice(0, Math.min(2, words.length - 1)).join()
}

export function standingsIn(constants: Entry[]): (constant: Entry) => Standing {
  const families = groupBy(constants, ({ name }) => prefixOf(name))
  return ({ name, value: text }) => {
    const family = families.get(prefixOf(name)) ?? []
    const peers = family.filter((each) => each.name !== name && !isVersion(each.name))
    const values = new Set(peers.map(({ value }) => Number(value)))
    const value = Number(text)
    const isBit = (each: number): boolean => Number.isInteger(Math.log2(each))
    const among = (...candidates: number[]): number => candidates.filter((each) => values.has(each)).length
    const codes = among(value - 2, value - 1, value + 1, value + 2)
    const bits = isBit(value) && values.has(1) ? among(value / 8, value / 4, value / 2, value * 2, value * 4) : 0
    return {
      isListed: !values.has(value) && Math.max(codes, bits) >= 2,
      isEnd: values.has(value - 1) && !values.has(value + 1),
      isOperation: peers.some((each) => OPERATION.test(wordsOf(each.name).at(-1) ?? '')),
      family,
    }
  }
}

/** Whether a constant only follows the end of its list, by the rule for an enum's sentinels. */
export function followsBound(name: string, was: Standing, is: Standing): boolean {
  const boundsOf = ({ family }: Standing): Bounds => new Bounds({ name: '', enumerators: family })
  return was.family.length !== is.family.length && isSentinel(name, boundsOf(was), boundsOf(is), true)
}
