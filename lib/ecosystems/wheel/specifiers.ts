// packaging.python.org/en/latest/specifications/version-specifiers. As for pip, a pre-release will do if it is all there is.
import { compareNumbers } from '../common-versions'
import { allows } from '../relation'
import { comparePep440Versions as compare, pep440Parts } from './version-order'

function startsWith(version: string, prefix: string[]): boolean {
  const { release } = pep440Parts(version)
  return prefix.every((part, at) => compareNumbers(part, release[at]) === 0)
}

/** Null if it is no specifier, such as `>=1.0` or `==1.*`. */
export function specifierOf(text: string): ((version: string) => boolean) | null {
  const [, sign, stated, star] = /^(===|[<>=!~]=|[<>])\s*([^\s*]+?)(\.\*)?$/.exec(text.trim()) ?? []
  if (!sign || !stated) return null
  if (sign === '===') return (version) => version.toLowerCase() === stated.toLowerCase()
  const limit = pep440Parts(stated)
  if (limit.rest !== '' || (star && !/^[=!]/.test(sign))) return null
  return (version) => {
    const own = pep440Parts(version)
    const order = compare(limit.local.length > 0 ? version : version.replace(/\+.*/, ''), stated)
    if (sign === '~=') return order >= 0 && startsWith(version, limit.release.slice(0, -1))
    if (/^[=!]/.test(sign)) return (star ? startsWith(version, limit.release) : order === 0) === (sign === '==')
    // `<1.0` leaves out the pre-releases of 1.0, and `>1.0` its post-releases.
    const isSameRelease = startsWith(version, limit.release) && startsWith(stated, own.release)
    const isTooNear = sign === '<' ? own.isPre && !limit.isPre : sign === '>' && own.isPost && !limit.isPost
    return allows(sign, order) && !(isSameRelease && isTooNear)
  }
}
