import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { packageArchitecture } from '@/lib/ecosystems/architectures'
import { sha256 } from '@/ingest/formats/inputs'
import { headLines, quoted, readLines, textLines } from '@/ingest/text/lines'
import { factSet } from '@/lib/facts/fact-set'
import { emptyManifest, type Build, type Library } from '@/lib/facts'
import { reportedBuild, reportedLibrary } from '@/lib/facts/reported'
import { InputError } from '@/lib/errors'
import { listed } from '@/lib/words'
import type { Format, InputFile } from '../format'
import { AMD64, architectureNamed, type Architecture } from './architectures'
import { INCLUDE_LINE, LIBRARY_LINE } from './entries'
import { CONVENTIONAL_NAME, readBeside, surroundingsOf } from './surroundings'
import { readTemplate, type ListedLibrary } from './template'

export const debianSymbols: Format<InputFile> = {
  name: 'debian-symbols',

  recognises(file) {
    const [first = '', ...rest] = headLines(file.head).filter((line) => !/^#(?!include)/.test(line))
    const startsLibrary = LIBRARY_LINE.exec(first)?.[1]?.includes('.so') ?? false
    const [isConventional, , , suffix] = CONVENTIONAL_NAME.exec(file.name) ?? []
    if (!isConventional) return file.named && startsLibrary && rest.some((line) => /@\S+ \d/.test(line))
    // Another suffix marks a fragment that some other file includes.
    const standsAlone = (!suffix || architectureNamed(suffix) !== undefined) && !isInUnpackedPackage(file)
    return (startsLibrary || INCLUDE_LINE.test(first)) && (file.named || standsAlone)
  },

  async read(file) {
    return { builds: [await symbolsBuild(file)] }
  },
}

/** There the libraries themselves are at hand. */
function isInUnpackedPackage({ path }: InputFile): boolean {
  return basename(dirname(path)) === 'DEBIAN' && ['usr', 'opt'].some((top) => existsSync(join(path, '../..', top)))
}

async function symbolsBuild(file: InputFile): Promise<Build> {
  const around = await surroundingsOf(file)
  const architecture = around.architecture ?? AMD64
  const template = await readTemplate(await readLines(file.path), architecture, async (name) => {
    const bytes = await readBeside(file, name)
    return bytes && textLines(bytes)
  })
  const [first] = template.libraries
  if (!first) throw new InputError(`names no library for ${architecture.debian}`)

  const name = first.package === '#PACKAGE#' ? (around.name ?? policyName(first.soname)) : first.package
  const source = around.source ?? null
  const libraries = template.libraries.map((library) => libraryOf(library, architecture))
  const unchecked = template.libraries
    .filter(({ patterns }) => patterns.length > 0)
    .map(
      ({ soname, patterns }) =>
        `The symbols of ${soname} that match ${listed(patterns.map(quoted), 3)} are not listed.`,
    )
  if (template.hasOtherArchitectures) {
    unchecked.push(`Symbols that the file gives only for architectures other than ${architecture.debian} are left out.`)
  }
  const identity = {
    name,
    version: around.version ?? '',
    architecture: packageArchitecture(architecture.debian),
    unchecked,
  }
  // The file's own hash would miss what it includes, and what its name and its neighbours say.
  const content = [identity, source, libraries.map(({ soname, exports }) => [soname, exports.hash])]
  return reportedBuild({
    ...identity,
    id: sha256(JSON.stringify(content)),
    format: debianSymbols.name,
    manifest: { ...emptyManifest(), source },
    binaries: libraries,
  })
}

/** `libhsa-runtime64-1` for `libhsa-runtime64.so.1` (Debian Policy, 8.1). */
function policyName(soname: string): string {
  return soname
    .replace(/(\d)\.so\./, '$1-')
    .replace(/\.so(\.|$)/, '')
    .replaceAll('_', '-')
    .toLowerCase()
}

function libraryOf({ soname, exports, patterns }: ListedLibrary, architecture: Architecture): Library {
  return reportedLibrary({
    path: soname,
    architecture: packageArchitecture(architecture.debian),
    soname,
    exports: factSet(exports.values()),
    knows: {
      exports: exports.size > 0 && patterns.length === 0,
      weakSymbols: true,
      symbolVersions: true,
      gpuCode: false,
    },
  })
}
