import { stat } from 'node:fs/promises'
import { mergedInputs, onePerPackage, type Inputs } from '@/lib/release/inputs'
import { InputError } from '@/lib/errors'
import { withChangesOpened } from './formats/changes'
import { located } from './located'
import { readFound, scanPaths, type ScanOptions } from './scan'
import { unreadableAt, walk } from './walk'

export interface Parcel {
  facts: Inputs
  /** Review patches, which go as they are, since only the server holds the builds that they apply to. */
  patches: string[]
}

/** A file that is there and cannot be read is part of the result, so that the pull request hears of it. */
export async function scanForServer(paths: string[], progress?: ScanOptions['progress']): Promise<Parcel> {
  const parts: Partial<Inputs>[] = []
  const patches: string[] = []

  async function take(path: string, scan: (options: ScanOptions) => Promise<Partial<Inputs>>): Promise<void> {
    let isPatch = false
    const baseBuild = async (): Promise<null> => {
      isPatch = true
      return null
    }
    const found = await scan({ progress, baseBuild }).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error
      return { unreadable: [unreadableAt(path, error.message.replace(`${path}: `, ''))] }
    })
    if (isPatch) patches.push(path)
    else parts.push(found)
  }

  for (const path of await withChangesOpened(paths)) {
    if (!(await located(path, () => stat(path))).isDirectory()) {
      await take(path, (options) => scanPaths([path], options))
      continue
    }
    const partsBefore = parts.length
    const patchesBefore = patches.length
    await located(path, async () => {
      for await (const found of walk(path))
        await take(found.kind === 'file' ? found.input.path : path, (options) => readFound(path, found, options))
      const { passedOver, files, ...contents } = mergedInputs(parts.slice(partsBefore))
      if (patches.length === patchesBefore && Object.values(contents).every(({ length }) => length === 0))
        throw new InputError('the folder holds no package, library, report or diff')
    })
  }
  return { facts: onePerPackage(mergedInputs(parts)), patches }
}
