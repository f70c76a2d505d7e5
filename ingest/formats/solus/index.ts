import { join } from 'node:path'
import { located } from '@/ingest/located'
import { readBounded, readLooseLines } from '@/ingest/text/lines'
import { isRocmPackage } from '@/lib/rocm/components'
import { InputError } from '@/lib/errors'
import type { Format, InputFile, InputFolder } from '../format'
import { isPackageFile, PACKAGE_YML, packageNameIn, readDocuments } from './documents'

const ROCM_SOURCE = /^[^#]*(github\.com\/(ROCm[\w-]*|RadeonOpenCompute)\/|repo\.radeon\.com\/rocm\/)/i
const ROCM_RUNTIME = /^lib(amdhip64|hsa-runtime64)\.so/

export const solusFolder: Format<InputFolder> = {
  name: 'solus',

  /** Other ecosystems have a package.yml too, but none with a release number. */
  async recognises(folder) {
    if (folder.files.some((name) => name !== PACKAGE_YML && isPackageFile(name))) return true
    return (await peek(folder, PACKAGE_YML)).some((line) => /^release\s*:/.test(line))
  },

  async belongsToRocm(folder) {
    const recipe = await peek(folder, PACKAGE_YML)
    return (
      isRocmPackage(recipe.map(packageNameIn).find(Boolean) ?? folder.name) ||
      recipe.some((line) => ROCM_SOURCE.test(line)) ||
      (await peek(folder, 'abi_used_libs')).some((line) => ROCM_RUNTIME.test(line))
    )
  },

  holds: isPackageFile,
  async read({ path, files }) {
    const documents = await readDocuments(files.filter(isPackageFile), (name) => readBounded(join(path, name)))
    // The YAML and XML parsers are slow to load, and a scan of binaries needs neither.
    const { solusBuild } = await import('./build')
    return { builds: [await solusBuild(documents)] }
  },
}

/** One report alone says too little, and would otherwise pass for an export list or for no package at all. */
export const solusLoneFile: Format<InputFile> = {
  name: 'solus-file',
  recognises: (file) => file.named && isPackageFile(file.name),
  read: () => Promise.reject(new InputError('is one file of a Solus package. Name the folder that holds it')),
}

async function peek(folder: InputFolder, name: string): Promise<string[]> {
  if (!folder.files.includes(name)) return []
  return located(name, () => readLooseLines(join(folder.path, name)))
}
