import { InputError } from '@/lib/errors'
import { AR_MAGIC, arMembers } from '../archives/ar'
import { textOf } from '../archives/entry'
import { tarEntries } from '../archives/tar'
import { hasMagic, type Reader, withFileReader } from '../bytes/reader'
import { minimumsIn } from '../text/deb-minimums'
import { debRelations, relationsIn } from '../text/deb-relations'
import { headerFields } from './header-fields'
import { hookOf } from './installation/scripts'
import { type PackageFormat, type PackageInfo, required, targetsAmong } from './package-format'

export const deb: PackageFormat = {
  name: 'deb',
  recognises: ({ name, head }) => name.endsWith('.deb') || hasMagic(head, `${AR_MAGIC}debian-binary`),
  nameOfFile: (fileName) => /^([^_]+)(_.*)?\.deb$/.exec(fileName)?.[1],
  unpack: ({ path }, visit) =>
    withFileReader(path, async (file) => {
      const members = arMembers(file)
      const member = (prefix: string): Reader => {
        const found = members.find(({ name }) => name.startsWith(prefix))
        if (!found) throw new InputError(`cut short or not a Debian package: it has no ${prefix}`)
        return found.bytes
      }
      const info = parseControl(await controlFiles(member('control.tar')))
      for await (const entry of tarEntries(member('data.tar').chunks())) await visit(entry)
      return info
    }),
}

const SCRIPTS = ['preinst', 'postinst', 'prerm', 'postrm']

async function controlFiles(archive: Reader): Promise<Map<string, string>> {
  const texts = new Map<string, string>()
  for await (const entry of tarEntries(archive.chunks())) {
    if (entry.kind === 'file' && ['control', 'shlibs', 'symbols', 'triggers', ...SCRIPTS].includes(entry.path))
      texts.set(entry.path, await textOf(entry))
  }
  return texts
}

export function parseControl(texts: Map<string, string>): PackageInfo {
  const fields = headerFields(texts.get('control') ?? '')
  const field = (name: string): string | undefined => fields.get(name)?.[0]
  const name = required(field('package'), 'Package', 'the control file')
  const { dependencies, relations } = debRelations(field)
  const sourceVersion = /\((\S{1,200})\)/.exec(field('source') ?? '')?.[1]
  return {
    format: 'deb',
    name,
    version: required(field('version'), 'Version', 'the control file'),
    architecture: field('architecture'),
    relations: {
      ...relations,
      sonames: sonamesIn(texts.get('shlibs') ?? ''),
      triggers: (texts.get('triggers') ?? '').match(/(?<=^[ \t]{0,99}activate[\w-]{0,9}[ \t]{1,99})[!-~]+/gm) ?? [],
      recommends: relationsIn(field('recommends'), field('suggests')),
      minimums: minimumsIn(texts.get('symbols'), texts.get('shlibs')),
      hooks: SCRIPTS.filter((script) => texts.has(script)).map((script) =>
        hookOf(script, texts.get(script) ?? '', {
          DPKG_ROOT: '',
          DPKG_MAINTSCRIPT_NAME: script,
          DPKG_MAINTSCRIPT_PACKAGE: name,
        }),
      ),
    },
    manifest: {
      source: field('source')?.split(' ', 1)[0] ?? name,
      ...(sourceVersion && { sourceVersion }),
      summary: field('description')?.split('\n', 1)[0] ?? null,
      homepage: field('homepage') ?? null,
      licenses: fields.get('license') ?? [],
      dependencies,
      declaredTargets: targetsAmong(field('x-rocm-gpu-architecture')?.split(/[\s,;]+/) ?? []),
    },
  }
}

/** A line of deb-shlibs(5) fits two ways to spell a soname. */
function sonamesIn(shlibs: string): string[] {
  return [...shlibs.matchAll(/^([^\s#:]+)[ \t]+(\S+)/gm)].flatMap(([, name, version]) => [
    `${name}.so.${version}`,
    `${name}-${version}.so`,
  ])
}
