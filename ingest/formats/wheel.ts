import { normalisedName } from '@/lib/ecosystems/wheel/markers'
import { InputError } from '@/lib/errors'
import { zipEntries } from '../archives/zip'
import { headerFields } from './header-fields'
import { type PackageFormat, type PackageInfo, required, visitKeeping } from './package-format'

export const wheel: PackageFormat = {
  name: 'wheel',
  recognises: ({ name }) => name.endsWith('.whl'),
  nameOfFile: (fileName) =>
    fileName.endsWith('.whl') ? normalisedName(fileName.replace(/-.*|\.whl$/, '')) : undefined,
  async unpack({ path }, visit) {
    const texts = new Map<string, string>()
    const isMetadata = (entryPath: string): boolean =>
      texts.size === 0 && /^[^/]+\.dist-info\/METADATA$/.test(entryPath)
    let unvisitedBytes = 0
    for await (const entry of zipEntries(path)) {
      if (entry.kind === 'file' && isMetadata(entry.path)) unvisitedBytes = entry.size
      await visitKeeping(entry, isMetadata, texts, visit)
    }
    const [metadata] = texts.values()
    if (metadata === undefined) throw new InputError('not a wheel: it has no .dist-info/METADATA')
    return { ...wheelInfo(metadata), unvisitedBytes }
  },
}

export function wheelInfo(metadata: string): PackageInfo {
  const fields = headerFields(metadata)
  const field = (name: string): string | undefined => fields.get(name)?.[0]
  // `License` can hold a licence's whole text.
  const license = (field('license-expression') ?? field('license'))?.split(/\r?\n/, 1)[0]
  const homepage = fields.get('project-url')?.find((link) => /^home-?page,/i.test(link))
  return {
    format: 'wheel',
    name: normalisedName(required(field('name'), 'Name', 'METADATA')),
    version: required(field('version'), 'Version', 'METADATA'),
    manifest: {
      summary: field('summary') ?? null,
      homepage: field('home-page') ?? homepage?.replace(/^[^,]*, */, '') ?? null,
      licenses: license ? [license] : [],
      dependencies: fields.get('requires-dist') ?? [],
    },
  }
}
