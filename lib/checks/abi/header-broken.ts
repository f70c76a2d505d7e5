import type { Comparison } from '../../drift/comparison'
import { includeName, isInternal } from '../../facts/header-paths'
import { isAllSeen, type Stack } from '../../release/stack'
import { distinct } from '../../collections'
import { counted, listed } from '../../words'
import { packageSubject, type DriftCheck } from '../check'
import type { Named } from '../wording'

/** The compiler's errors start with a place. The other failures are limits of the parser or of the machine. */
const COMPILER_ERROR = /^[^:]+:\d+: /
const MISSING_INCLUDE = /'([^']+)' file not found/

function includeNamesIn({ builds }: Stack): Set<string> {
  return new Set(builds.flatMap(({ headers }) => headers.names().map(includeName)))
}

/** The headers that were given to the parser and did not fail, each with its architecture. */
function soundHeadersIn({ builds }: Stack): Set<string> {
  return new Set(
    builds.flatMap(({ api, headers, architecture }) => {
      const failed = new Set(api?.failures.map(({ header }) => header))
      const names = api ? headers.names().map(includeName) : []
      return names.filter((name) => !failed.has(name)).map((name) => `${architecture} ${name}`)
    }),
  )
}

/** A file that is found nowhere may be one of the system's that this machine lacks, unless the release dropped it. */
function isFaultOfRelease(error: string, { before, after }: Comparison): boolean {
  const missing = MISSING_INCLUDE.exec(error)?.[1]
  if (missing === undefined) return COMPILER_ERROR.test(error)
  return isAllSeen(after) && includeNamesIn(before).has(missing) && !includeNamesIn(after).has(missing)
}

export const headerBroken: DriftCheck<{ broken: Named }> = {
  id: 'header-broken',
  title: 'Header no longer compiles',
  severity: 'warning',
  explanation:
    'A public header has a compiler error that it did not have in the baseline, so programs that include it may no longer compile, and its types are not checked. It is a warning because headers are parsed as C++17 or C for the host, and this one may now need other options. A missing include counts only where the release dropped that file.',
  kinds: {
    broken: {
      message: ({ name, items }) =>
        `${counted(items.length, 'public header')} of ${name} (${listed(items, 3)}) no longer ${items.length > 1 ? 'compile' : 'compiles'}.`,
      remedy: ({ items = ['the header'] }) => `Compile a file that includes only ${items[0]}, and fix the error.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#development-files',
  compare(comparison) {
    const failing = comparison.after.builds.filter(({ api }) => api?.failures.length)
    const sound = failing.length > 0 ? soundHeadersIn(comparison.before) : new Set()
    return failing.flatMap((build) => {
      const broken = (build.api?.failures ?? []).filter(
        ({ header, error }) =>
          sound.has(`${build.architecture} ${header}`) && !isInternal(header) && isFaultOfRelease(error, comparison),
      )
      if (broken.length === 0) return []
      const headers = broken.map(({ header }) => header)
      return {
        subject: packageSubject(build),
        kind: 'broken',
        fields: { name: build.name },
        items: headers,
        details: distinct(broken.map(({ error }) => error)),
      }
    })
  },
}
