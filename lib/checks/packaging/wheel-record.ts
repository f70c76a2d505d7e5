import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named, Wording } from '../wording'

const KINDS = ['altered', 'absent', 'unlisted', 'link'] as const

function stale(words: (files: string) => string): Wording<Named> {
  return {
    message: ({ name, items }) => `The RECORD of ${name} ${words(counted(items.length, 'file'))}: ${listed(items, 3)}.`,
    remedy: () => 'Repack the wheel with `wheel pack` after you change its files.',
  }
}

export const wheelRecord: StateCheck<Record<(typeof KINDS)[number], Named>> = {
  id: 'wheel-record',
  title: 'Wheel is not as its RECORD says',
  severity: 'warning',
  onApplications: 'warning',
  explanation:
    "A wheel's files were changed, removed or added after its `RECORD` was written, or it holds symbolic links. pip installs it without a word, and writes each link as a text file. `wheel unpack` refuses a wrong hash.",
  kinds: {
    altered: stale((files) => `has another hash or size for ${files}`),
    absent: stale((files) => `lists ${files} that the wheel lacks`),
    unlisted: stale((files) => `leaves out ${files}`),
    link: {
      when: 'For a link',
      message: ({ name, items }) =>
        `${name} holds ${counted(items.length, 'symbolic link')}, which pip installs as text: ${listed(items, 3)}.`,
      remedy: () => 'Ship the file itself under the name that is needed.',
    },
  },
  reference:
    'https://packaging.python.org/en/latest/specifications/binary-distribution-format/#the-dist-info-directory',
  inspect(_, build) {
    const { installation, name } = build
    const record = installation?.metadata?.wheel?.record
    if (!record) return []
    const paths = { ...record, link: installation.symlinks.map(({ path }) => path) }
    return KINDS.filter((kind) => paths[kind].length > 0).map((kind) => ({
      subject: packageSubject(build),
      kind,
      fields: { name },
      items: paths[kind],
    }))
  },
}
