import { compareText } from '../../collections'
import { compareNumbers, epochVersionRevision, inTurn } from '../common-versions'

interface Segment {
  separators: number
  text: string
}

const END: Segment = { separators: 0, text: '' }

function segmentsOf(part: string): Segment[] {
  return [...part.matchAll(/([^A-Za-z\d]*)(\d+|[A-Za-z]+|$)/g)].map(([, before = '', text = '']) => ({
    separators: before.length,
    text,
  }))
}

/** vercmp(8): `1.0rc` < `1.0` < `1.0.a` < `1.0.1`. Unlike in RPM, a tilde is a separator, and separators count. */
function compareSegments(a: Segment = END, b: Segment = END): number {
  const rank = ({ text }: Segment): number => (text === '' ? 1 : /^\d/.test(text) ? 2 : 0)
  return (
    a.separators - b.separators ||
    rank(a) - rank(b) ||
    (/^\d/.test(a.text) ? compareNumbers(a.text, b.text) : compareText(a.text, b.text))
  )
}

/**
 * vercmp is no total order where a version lacks its release, which no package's does, or ends in a separator.
 * Only there does this differ from it.
 */
export function comparePacmanVersions(a: string, b: string): number {
  return inTurn(epochVersionRevision(a), epochVersionRevision(b), (one = '', other = '') =>
    inTurn(segmentsOf(one), segmentsOf(other), compareSegments),
  )
}
