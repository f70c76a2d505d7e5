import { posix } from 'node:path'
import { knownComponent, sonameStem } from '@/lib/rocm/components'
import type { Build } from '@/lib/facts'
import { distinct } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { ScanContext } from '../format'
import { PSPEC } from '@/lib/ecosystems/eopkg/pspec'
import { packageNameIn, PACKAGE_YML } from '../solus/documents'
import type { Change } from './changes'

/** The names that a folder's package may have had before the patch, the likeliest first. */
export function packageNames(folder: string, changes: Change[]): string[] {
  const oldLines = (isWanted: (name: string) => boolean): string[] =>
    changes
      .filter(({ from }) => from?.folder === folder && isWanted(from.name))
      .flatMap(({ diff }) => diff.hunks.flatMap((hunk) => hunk.lines))
      .flatMap(({ sign, text }) => (sign === '+' ? [] : text))

  const stated =
    oldLines((name) => name === PACKAGE_YML)
      .map(packageNameIn)
      .find(Boolean) ?? /<Source>\s*<Name>([^<]+)</.exec(oldLines((name) => name === PSPEC).join(''))?.[1]
  if (stated) return [stated]
  if (/(^|\/)packages\//.test(folder)) return [posix.basename(folder)]

  // A wrong guess does no harm: the patch will not apply to that package.
  const libraries = distinct(
    oldLines((name) => /^abi_(libs|symbols)/.test(name)).map((line) => line.replace(/:.*/, '')),
  )
  const guesses = libraries
    .filter((library) => /^lib.+\.so/.test(library))
    .flatMap((library) => [sonameStem(library).slice('lib'.length).toLowerCase(), knownComponent(library) ?? []].flat())
  return distinct([...(folder === '.' ? [] : [posix.basename(folder)]), ...guesses])
}

export async function findBase(names: string[], context: ScanContext): Promise<Build | null> {
  for (const name of names) {
    const build = await context.baseBuild(name)
    if (build?.format === 'solus') return build
    if (build) throw new InputError(`updates the Solus files of ${name}, but that build was read as ${build.format}`)
  }
  return null
}

export function noBaseError([name]: string[]): InputError {
  return new InputError(
    name
      ? `updates ${name}, and there is no build of that name to apply it to. Ingest the package's folder first, ` +
          'or give that as the old side of a diff'
      : "does not say which package it updates. Make it from the monorepo's root, or with enough context to show " +
          `the name in ${PACKAGE_YML}`,
  )
}
