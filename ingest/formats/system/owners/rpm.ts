import { RpmHeader } from '../../../archives/rpm-header'
import { Reader } from '../../../bytes/reader'
import { rpmInfo } from '../../rpm'
import type { Receipts } from './owner'
import { SqliteFile } from './sqlite'

/** The database keeps each header without these first bytes. */
const HEADER_START = Buffer.from('8eade80100000000', 'hex')

export const rpmReceipts: Receipts = function* (disk, _paths, mentions) {
  const bytes = disk.bytes('usr/lib/sysimage/rpm/rpmdb.sqlite') ?? disk.bytes('var/lib/rpm/rpmdb.sqlite')
  for (const [, blob] of bytes ? new SqliteFile(bytes).rowsOf('Packages') : []) {
    if (!blob || !mentions(blob)) continue
    const header = new RpmHeader(Reader.ofBuffer(Buffer.concat([HEADER_START, blob])), 0, 'an RPM header')
    const folders = header.strings('dirNames')
    const indexes = header.numbers('dirIndexes')
    const { name, version } = rpmInfo(header)
    yield {
      files: header.strings('baseNames').map((file, at) => `${folders[indexes[at] ?? 0]}${file}`),
      owner: () => ({ name, version, manager: 'rpm' }),
      info: () => rpmInfo(header),
    }
  }
}
