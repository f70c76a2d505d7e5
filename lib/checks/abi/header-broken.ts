import { distinct } from '../../collections'
import type { Comparison } from '../../drift/comparison'
import { isInternal } from '../../facts/header-paths'
import { isBeyondParser, missingInclude, wantIn } from '../../facts/wants'
import { whyAbsent } from '../../release/absence'
import { headersNamed, membersFitting, parsesIn } from '../../release/headers/header-packages'
import { counted, listed } from '../../words'
import { packageSubject, type DriftCheck } from '../check'
import type { Named } from '../wording'

/** The compiler's errors start with a place. The other failures are limits of the parser or of the machine. */
const COMPILER_ERROR = /^[^:]+:\d+: /

/** A file that is found nowhere may be one of the system's that this machine lacks, unless the release dropped it. */
function isFaultOfRelease(error: string, { before, after }: Comparison): boolean {
  const missing = missingInclude(error)
  if (missing === undefined) return COMPILER_ERROR.test(error)
  return (
    whyAbsent(after) === 'absent' &&
    headersNamed(before, missing).length > 0 &&
    headersNamed(after, missing).length === 0
  )
}

function doubt(packages: string[]): string {
  return `Headers of ${listed(packages)} no longer parse, so their types were not compared.`
}

export const headerBroken: DriftCheck<{ broken: Named; unparsed: Named }> = {
  id: 'header-broken',
  title: 'Header no longer compiles',
  severity: 'warning',
  explanation:
    'A public header parsed in the baseline and no longer does, so programs that include it may no longer compile, and its types are not checked. It is a warning because headers are parsed as C++17 or C for the host, and this one may now need other options or a file that was not given. The verdict is unknown until it is fixed or waived.',
  kinds: {
    broken: {
      message: ({ name, items }) =>
        `${counted(items.length, 'public header')} of ${name} (${listed(items, 3)}) no longer ${items.length > 1 ? 'compile' : 'compiles'}.`,
      remedy: ({ items = ['the header'] }) => `Compile a file that includes only ${items[0]}, and fix the error.`,
      doubt,
    },
    unparsed: {
      when: 'For an include that is found nowhere',
      message: ({ name, items }) =>
        `${counted(items.length, 'public header')} of ${name} (${listed(items, 3)}) can no longer be parsed here.`,
      remedy: ({ items = ['the header'] }) => `Add or install the package that holds what ${items[0]} includes.`,
      doubt,
    },
  },

  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#development-files',
  compare(comparison) {
    return comparison.builds.flatMap((build) => {
      const broken = (build.api?.failures ?? []).filter(
        ({ header, error }) =>
          !wantIn(error) &&
          !isBeyondParser(error) &&
          !isInternal(header) &&
          parsesIn(comparison.before, header, build.architecture),
      )
      // A scan export also brings the failures of headers that no library of the release is judged by.
      if (broken.length === 0 || membersFitting(comparison.after, build).length === 0) return []
      const headers = broken.map(({ header }) => header)
      return {
        subject: packageSubject(build),
        kind: broken.some(({ error }) => isFaultOfRelease(error, comparison)) ? 'broken' : 'unparsed',
        fields: { name: build.name },
        items: headers,
        details: distinct(broken.map(({ error }) => error)),
      }
    })
  },
}
