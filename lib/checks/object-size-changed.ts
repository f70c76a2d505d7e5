import { isCxx, symbolKey } from '../abi/symbols'
import { counted } from '../words'
import { subjectOf, type DriftCheck } from './check'

export const objectSizeChanged: DriftCheck = {
  id: 'object-size-changed',
  title: 'Data object changed size',
  severity: 'blocker',
  explanation:
    'A program that uses an exported variable holds a copy of the size it was built against, so a new size under the same soname corrupts memory or cuts the data short. It is a warning for C++ objects.',
  remedy:
    'Keep the old size, or change the soname. If the object is internal, hide it or list it under `private` in the policy.',
  compare: ({ pairs }) =>
    pairs.flatMap((pair) => {
      const resized = (pair.sameSoname ? (pair.exports() ?? []) : []).filter(
        ({ symbol, before, noise }) =>
          noise === null &&
          (symbol.type === 'object' || symbol.type === 'tls') &&
          before?.type === symbol.type &&
          before.size !== symbol.size,
      )
      if (resized.length === 0) return []
      return {
        subject: subjectOf(pair.after),
        severity: resized.every(({ symbol }) => isCxx(symbol)) ? 'warning' : 'blocker',
        message: `${counted(resized.length, 'data object')} of ${pair.after.name} changed size, and its soname is unchanged.`,
        symbols: resized.map(({ symbol }) => symbolKey(symbol)),
        details: resized.map(
          ({ symbol, before }) => `${symbolKey(symbol)} went from ${before?.size} to ${symbol.size} bytes`,
        ),
      }
    }),
}
