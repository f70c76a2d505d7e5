import { basename } from 'node:path'
import { distinct } from '@/lib/collections'
import { CONDA_INDEX, condaInfo, jsonStrings } from '../../conda'
import { headerFields } from '../../header-fields'
import { wheelInfo } from '../../wheel'
import type { Receipts } from './owner'

function foldersAbove(paths: string[]): string[] {
  return distinct(paths.flatMap((path) => path.split('/').map((_, count, steps) => steps.slice(0, count).join('/'))))
}

export const condaReceipts: Receipts = function* (disk, paths, mentions) {
  for (const prefix of foldersAbove(paths)) {
    for (const record of disk.list(`${prefix}/conda-meta`, /\.json$/)) {
      const text = disk.text(record)
      if (!mentions(text)) continue
      const field = jsonStrings(new Map([[`/${record}`, text]]), `/${record}`)
      yield {
        files: field('files').map((file) => `${prefix}/${file}`),
        owner: () => ({ name: field('name')[0] ?? '', version: field('version')[0] ?? '', manager: 'conda' }),
        info: () => condaInfo(new Map([[CONDA_INDEX, text]])),
      }
    }
  }
}

/** A line of RECORD is a path, a hash and a size, as CSV. */
export const wheelReceipts: Receipts = function* (disk, paths, mentions) {
  for (const site of foldersAbove(paths).filter((folder) => /^(site|dist)-packages$/.test(basename(folder)))) {
    for (const folder of disk.list(site, /\.dist-info$/)) {
      const text = disk.text(`${folder}/RECORD`)
      if (!mentions(text)) continue
      const field = (name: string): string => headerFields(disk.text(`${folder}/METADATA`)).get(name)?.[0] ?? ''
      yield {
        files: text.split('\n').map((line) => `${site}/${line.replace(/^"?(.*?)"?,[^,]*,[^,]*$/, '$1')}`),
        owner: () => ({ name: field('name'), version: field('version'), manager: 'pip' }),
        info: () => wheelInfo(disk.text(`${folder}/METADATA`)),
      }
    }
  }
}
