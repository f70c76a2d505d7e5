import { basename } from 'node:path'
import { once } from '@/lib/collections'
import { archInfo } from '../../arch-package'
import { parseControl } from '../../deb'
import { headerFields } from '../../header-fields'
import type { Receipts } from './owner'

const REMOVED = /^Status:.* (config-files|not-installed)$/m

/** A list is named `PACKAGE.list` or `PACKAGE:ARCHITECTURE.list`. */
export const dpkgReceipts: Receipts = function* (disk, _paths, mentions) {
  const status = once(() =>
    disk
      .text('var/lib/dpkg/status')
      .split(/\n\n+/)
      .map((control) => ({ control, fields: headerFields(control) })),
  )
  for (const list of disk.list('var/lib/dpkg/info', /\.list$/)) {
    const text = disk.text(list)
    if (!mentions(text)) continue
    const [name = '', architecture] = basename(list, '.list').split(':')
    const isOwn = ({ fields }: { fields: Map<string, string[]> }): boolean =>
      fields.get('package')?.[0] === name && (!architecture || fields.get('architecture')?.[0] === architecture)
    yield {
      files: text.split('\n'),
      owner: () => ({ name, version: status().find(isOwn)?.fields.get('version')?.[0] ?? '', manager: 'dpkg' }),
      info() {
        const { control = '' } = status().find(isOwn) ?? {}
        return control && !REMOVED.test(control) ? parseControl(new Map([['control', control]])) : null
      },
    }
  }
}

/** The keys of .PKGINFO, by the section of `desc` that keeps them. */
const PKGINFO_KEYS = {
  NAME: 'pkgname',
  VERSION: 'pkgver',
  BASE: 'pkgbase',
  DESC: 'pkgdesc',
  URL: 'url',
  ARCH: 'arch',
  LICENSE: 'license',
  DEPENDS: 'depend',
  PROVIDES: 'provides',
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
      info() {
        const desc = disk.text(`${folder}/desc`)
        const lines = Object.entries(PKGINFO_KEYS).flatMap(([name, key]) =>
          section(desc, name).map((value) => `${key} = ${value}`),
        )
        return archInfo(lines.join('\n'))
      },
    }
  }
}
