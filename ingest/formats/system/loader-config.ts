import { basename, posix } from 'node:path'
import { globMatcher } from '@/lib/glob'
import { parentOf } from '@/lib/release/installing/file-system'
import { foldersInLoaderConfig } from '../installation/scripts'
import type { Disk } from './disk'

/** The folders of an ld.so.conf, with those of the files that it includes. */
export function configuredFolders(disk: Disk, file: string, seen = new Set<string>()): string[] {
  if (seen.has(file)) return []
  seen.add(file)
  return disk
    .text(file)
    .split('\n')
    .flatMap((line) => {
      const patterns = /^\s*include\s+([^#]*[^#\s])/.exec(line)?.[1]?.split(/\s+/)
      if (!patterns) return foldersInLoaderConfig(line)
      return patterns
        .map((pattern) => posix.resolve('/', parentOf(file), pattern))
        .flatMap((pattern) => disk.list(posix.dirname(pattern)).filter(globMatcher(`*/${basename(pattern)}`)))
        .flatMap((included) => configuredFolders(disk, included, seen))
    })
}
