import { InputError, messageOf } from '@/lib/errors'
import { tarEntries } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { type PackageFormat, type PackageInfo, required, visitKeeping } from './package-format'

export const CONDA_INDEX = 'info/index.json'
const CONDA_ABOUT = 'info/about.json'

/** Conda's older `.tar.bz2` is read as a tarball, with the same manifest. */
export const conda: PackageFormat = {
  name: 'conda',
  recognises: ({ name, head }) =>
    name.endsWith('.conda') || (isZip(head) && /(pkg|info)-[\w.+!-]{1,255}\.tar\.zst/.test(head.toString('latin1'))),
  nameOfFile: (fileName) => /^(.+?)(-[^-]+-[^-]+)?\.conda$/.exec(fileName)?.[1],
  async unpack({ path }, visit) {
    const texts = new Map<string, string>()
    let hasPayload = false
    for await (const member of zipEntries(path)) {
      if (member.kind !== 'file' || !member.path.endsWith('.tar.zst')) continue
      hasPayload ||= member.path.startsWith('pkg-')
      for await (const entry of tarEntries(member.content)) await visitKeeping(entry, isCondaManifest, texts, visit)
    }
    if (!hasPayload) throw new InputError('not a conda package: it has no pkg-*.tar.zst')
    return condaInfo(texts)
  },
}

export function isCondaManifest(path: string): boolean {
  return path === CONDA_INDEX || path === CONDA_ABOUT
}

export function condaInfo(texts: Map<string, string>): PackageInfo {
  const index = jsonStrings(texts, CONDA_INDEX)
  const about = jsonStrings(texts, CONDA_ABOUT)
  return {
    format: 'conda',
    name: required(index('name')[0], 'name', CONDA_INDEX),
    version: required(index('version')[0], 'version', CONDA_INDEX),
    architecture: index('subdir')[0]?.split('-').at(-1),
    relations: {
      constrains: index('constrains'),
      buildString: index('build')[0] ?? null,
      buildNumber: Number(index('build_number')[0]) || 0,
    },
    manifest: {
      summary: about('summary')[0]?.trim() ?? null,
      homepage: about('home')[0] ?? null,
      licenses: index('license'),
      dependencies: index('depends'),
    },
  }
}

/** Looks up the string, the integer or the list of them under a key of the JSON file at `path`. An absent file has none. */
export function jsonStrings(texts: Map<string, string>, path: string): (key: string) => string[] {
  try {
    const values = JSON.parse(texts.get(path) ?? '{}') as Record<string, unknown> | null
    return (key) =>
      [values?.[key]]
        .flat()
        .flatMap((value) => (typeof value === 'string' || Number.isSafeInteger(value) ? String(value) : []))
  } catch (error) {
    throw new InputError(`${path} is malformed (${messageOf(error)})`)
  }
}
