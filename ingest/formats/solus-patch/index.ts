import { headLines, lineError, readLines } from '@/ingest/text/lines'
import { parseUnifiedDiff } from '@/ingest/text/unified-diff'
import { InputError } from '@/lib/errors'
import type { Format, InputFile } from '../format'
import { isPackageFile } from '../solus/documents'
import { packageChanges } from './changes'

const ENCODED_MAIL = /^Content-Transfer-Encoding: *(quoted-printable|base64)/i

export const solusPatch: Format<InputFile> = {
  name: 'solus-patch',

  /** A distro's tree is full of patches to upstream sources, so a walk takes only those that change a report. */
  recognises({ name, head, named }) {
    const diffs = parseUnifiedDiff(headLines(head))
    if (named)
      return diffs.some(({ hunks, oldBlob, move }) => hunks[0] ?? oldBlob ?? move) || /\.(patch|diff)$/.test(name)
    return diffs.some(({ oldPath, newPath }) => isPackageFile((newPath ?? oldPath ?? '').replace(/.*\//, '')))
  },

  async read(file, context) {
    const lines = await readLines(file.path)
    const encoded = lines.findIndex((line) => ENCODED_MAIL.test(line))
    if (encoded >= 0) throw lineError(encoded + 1, 'the mail is encoded. Take the patch out with "git mailinfo"')
    const changes = packageChanges(lines)
    if (changes.length === 0) {
      throw new InputError('changes no package.yml, pspec_x86_64.xml or abi_* report, and is no rebuild diff')
    }
    const { patchedBuilds } = await import('./builds')
    return { builds: await patchedBuilds(changes, context) }
  },
}
