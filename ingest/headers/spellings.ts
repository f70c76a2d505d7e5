import { groupBy } from '@/lib/collections'
import type { Signature } from '@/lib/facts/declarations'
import { exceptionPromise, parameterName } from './heads'
import type { Statement } from './statements'
import { afterGroup, splitList, undecorated } from './tokens'

/** Those that change how x86-64 or AArch64 passes arguments, or which registers a call keeps. */
const CONVENTION = /^_*(ms_abi|regcall|vectorcall|preserve_(?:most|all|none)|swiftcall|aarch64_(?:vector|sve)_pcs)_*$/

export interface Place {
  path: string
  line: number
  name: string
}

/** What castxml leaves out of function types: the calling convention, `noexcept`, and the names and lengths of a callback's parameters. */
export class Spellings {
  private readonly byLine: Map<string, { statement: Statement }[]>

  constructor(statements: Statement[]) {
    const telling = statements.filter(
      ({ tokens, callable, rest }) =>
        tokens.some((token, at) => CONVENTION.test(token) || (token === ')' && tokens[at + 1] === '(')) ||
        (!callable && rest[0] === 'typedef' && rest.includes('(')),
    )
    const rows = telling.flatMap((statement) => {
      const [first, last] = statement.lines
      return Array.from({ length: Math.max(1, Math.min(last - first + 1, 256)) }, (_, at) => ({
        statement,
        key: `${statement.path}:${first + at}`,
      }))
    })
    this.byLine = groupBy(rows, ({ key }) => key)
  }

  private tokensAt({ path, line, name }: Place): string[] {
    return (
      this.byLine.get(`${path}:${line}`)?.find(({ statement }) => statement.tokens.includes(name))?.statement.tokens ??
      []
    )
  }

  conventionOf(place: Place): string | undefined {
    return this.tokensAt(place)
      .find((token) => CONVENTION.test(token))
      ?.replace(CONVENTION, '$1')
  }

  /** The function type that is declared at a place, with the names that it is written with. */
  named(signature: Signature, place: Place): Signature {
    const tokens = undecorated(this.tokensAt(place))
    const start = tokens.indexOf(place.name)
    let open = tokens.indexOf('(', start)
    if (start < 0 || open < 0) return signature
    if (tokens[open + 1] === '*') open = afterGroup(tokens, open)
    const written = splitList(tokens.slice(open + 1, afterGroup(tokens, open) - 1)).map((each) => {
      const bracket = each.indexOf('[')
      const name = parameterName(bracket < 0 ? each : each.slice(0, bracket))
      const length = bracket < 0 || each[bracket + 2] !== ']' ? 0 : Number(each[bracket + 1])
      return { ...(name && { name }), ...(Number.isSafeInteger(length) && length > 0 && { length }) }
    })
    const isNoexcept = exceptionPromise(tokens.slice(afterGroup(tokens, open))) === 'noexcept'
    return {
      ...signature,
      ...(isNoexcept && { noexcept: true }),
      parameters: signature.parameters.map((each, at) => ({ ...written[at], ...each })),
    }
  }
}
