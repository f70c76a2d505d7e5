import { compareText } from '../../collections'
import { compareNumbers, inTurn } from '../common-versions'

/** `dev` sorts before other words, words before numbers, and `post` after everything. */
function rank(run: string): number {
  return run === 'dev' ? 0 : run === 'post' ? 3 : /^\d/.test(run) ? 2 : 1
}

function compareRuns(a: string = '0', b: string = '0'): number {
  return rank(a) - rank(b) || (/^\d/.test(a) ? compareNumbers(a, b) : compareText(a, b))
}

/** A component that starts with a letter has a zero before it, and whatever is missing counts as zero. */
function compareComponents(a: string = '0', b: string = '0'): number {
  const [left = [], right = []] = [a, b].map((each) => each.replace(/^(?=\D)/, '0').match(/\d+|\D+/g) ?? [])
  return inTurn(left, right, compareRuns)
}

/** Orders two of `[epoch!]version[+local]`, as conda's `VersionOrder` does. */
export function compareCondaVersions(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) =>
    /^(?:(\d+)!)?([^+]*)(?:\+(.*))?$/s.exec(version.toLowerCase().replaceAll('-', '_'))?.slice(1),
  )
  // An underscore at the end is a word, which puts OpenSSL's `1.1_` before its `1.1a`.
  const components = (part: string = '0'): string[] => part.split(/[._](?!$)/)
  return inTurn(left, right, (one, other) => inTurn(components(one), components(other), compareComponents))
}
