import { basename } from 'node:path'
import { once } from '@/lib/collections'
import { headerFields } from '@/ingest/formats/header-fields'
import type { Receipts } from './owner'

/** A list is named `PACKAGE.list` or `PACKAGE:ARCHITECTURE.list`. */
export const dpkgReceipts: Receipts = function* (disk, _paths, mentions) {
  const status = once(() => disk.text('var/lib/dpkg/status').split(/\n\n+/).map(headerFields))
  for (const list of disk.list('var/lib/dpkg/info', /\.list$/)) {
    const text = disk.text(list)
    if (!mentions(text)) continue
    const [name = '', architecture] = basename(list, '.list').split(':')
    const isOwn = (fields: Map<string, string[]>): boolean =>
      fields.get('package')?.[0] === name && (!architecture || fields.get('architecture')?.[0] === architecture)
    yield {
      files: text.split('\n'),
      owner: () => ({ name, version: status().find(isOwn)?.get('version')?.[0] ?? '', manager: 'dpkg' }),
    }
  }
}

/** `desc` and `files` are sections that open with a line such as `%NAME%`. */
export const pacmanReceipts: Receipts = function* (disk, _paths, mentions) {
  const section = (text: string, name: string): string[] =>
    text.split(`%${name}%\n`)[1]?.split('\n\n', 1)[0]?.split('\n') ?? []
  for (const folder of disk.list('var/lib/pacman/local')) {
    const text = disk.text(`${folder}/files`)
    if (!mentions(text)) continue
    const field = (name: string): string => section(disk.text(`${folder}/desc`), name)[0] ?? ''
    yield {
      files: section(text, 'FILES'),
      owner: () => ({ name: field('NAME'), version: field('VERSION'), manager: 'pacman' }),
    }
  }
}
