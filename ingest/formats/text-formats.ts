import { debianSymbols } from './debian-symbols'
import { exportList } from './export-list'
import type { Format, InputFile, InputFolder } from './format'
import { diffoscopeText } from './rebuild-diff/diffoscope'
import { stringsDiff } from './rebuild-diff/strings-diff'
import { solusFolder, solusLoneFile } from './solus'
import { solusPatch } from './solus-patch'

/** The first that recognises a file reads it: a rebuild diff is also a patch, and a bare list has no mark at all. */
export const textFileFormats: Format<InputFile>[] = [
  solusLoneFile,
  diffoscopeText,
  stringsDiff,
  solusPatch,
  debianSymbols,
  exportList,
]

export const textFolderFormats: Format<InputFolder>[] = [solusFolder]
