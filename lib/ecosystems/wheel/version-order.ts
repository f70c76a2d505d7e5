// packaging.python.org/en/latest/specifications/version-specifiers, which began as PEP 440.
import { compareText } from '../../collections'
import { compareNumbers, inTurn } from '../common-versions'
import { compareRpmParts } from '../rpm/version-order'

/** The `a` of `1.0-amd64` starts a word, and is no label. */
function labelled(group: string, labels: string): string {
  return `[-_.]?(?<${group}>${labels})(?=[^a-z]|$|post|rev|r|dev)(?:[-_.]?(?<${group}Number>\\d+)|[-_.])?`
}

const VERSION = new RegExp(
  [
    '^(?:v?(?:(?<epoch>\\d+)!)?(?<release>\\d+(?:\\.\\d+)*)',
    `(?:${labelled('pre', 'alpha|a|beta|b|preview|pre|c|rc')})?`,
    `(?:-(?<revision>\\d+)|${labelled('post', 'post|rev|r')})?`,
    `(?:${labelled('dev', 'dev')})?`,
    '(?:\\+(?<local>[a-z\\d]+(?:[-_.][a-z\\d]+)*))?)?(?<rest>.*)$',
  ].join(''),
  's',
)

const PHASES = ['dev', 'a', 'b', 'rc', 'final']

interface Version {
  /** 1, the epoch and the release. Only 0 for text that does not start with a version. */
  release: string[]
  /** The pre-release, post-release and development release, each as a rank and a number. */
  stage: string[]
  local: string[]
  rest: string
  isPre: boolean
  isPost: boolean
}

export function pep440Parts(text: string): Version {
  const found = VERSION.exec(text.trim().toLowerCase())?.groups ?? {}
  const { epoch = '0', release, pre, preNumber = '0', post, dev, devNumber = '0', local, rest = '' } = found
  const postNumber = found.revision ?? found.postNumber ?? (post && '0')
  const phase = pre ? (/^[ab]/.exec(pre)?.[0] ?? 'rc') : dev && !postNumber ? 'dev' : 'final'
  return {
    release: release ? ['1', epoch, ...release.split('.')] : ['0'],
    stage: [
      `${PHASES.indexOf(phase)}`,
      preNumber,
      postNumber ? '1' : '0',
      postNumber ?? '0',
      dev ? '0' : '1',
      devNumber,
    ],
    local: local?.split(/[-_.]/) ?? [],
    rest,
    isPre: Boolean(pre ?? dev),
    isPost: Boolean(postNumber),
  }
}

/** The end sorts before words, and words before numbers. */
function compareLocalSegments(a: string = '', b: string = ''): number {
  const isNumber = (segment: string): boolean => /^\d+$/.test(segment)
  return Number(isNumber(a)) - Number(isNumber(b)) || (isNumber(a) ? compareNumbers(a, b) : compareText(a, b))
}

/**
 * Other text, such as `7.0.0rc1-linux`, goes by the version that it starts with, and then by the words and numbers
 * of the rest. Text that starts with none is older than any version.
 */
export function comparePep440Versions(a: string, b: string): number {
  const one = pep440Parts(a)
  const other = pep440Parts(b)
  return (
    inTurn(one.release, other.release, compareNumbers) ||
    inTurn(one.stage, other.stage, compareNumbers) ||
    inTurn(one.local, other.local, compareLocalSegments) ||
    compareRpmParts(one.rest, other.rest)
  )
}
