// The `symbols` and `shlibs` files of a binary package: deb-symbols(5) and deb-shlibs(5).
import { groupBy } from '@/lib/collections'
import { compareDebianVersions } from '@/lib/ecosystems/deb/version-order'
import type { Installation } from '@/lib/facts'

type Minimum = Installation['minimums'][number]

function inShlibs(text: string): Minimum[] {
  return text.split('\n').flatMap((line) => {
    const [, name, version, dependency = ''] = /^([^#\s:]+)[ \t]+(\S+)[ \t]*(.*)/.exec(line) ?? []
    const sonames = name ? [`${name}.so.${version}`, `${name}-${version}.so`] : []
    return sonames.map((soname) => ({ soname, file: 'shlibs' as const, dependency: dependency.trim(), symbols: null }))
  })
}

function ofLibrary([heading = '', ...lines]: string[]): Minimum[] {
  const [, soname = '', main = ''] = /^(\S+)\s*(.*)/.exec(heading) ?? []
  const templates = [main, ...lines.filter((line) => line.startsWith('|')).map((line) => line.slice(1))]
  const entries = lines.flatMap((line) => {
    const [, symbol, version = '', template = '0'] = /^\s+(\S+)\s+(\S+)(?:\s+(\d+))?/.exec(line) ?? []
    return symbol ? { symbol: symbol.replace(/@Base$/, ''), version, template: Number(template) } : []
  })
  // dpkg-shlibdeps always adds the main dependency, and gives a symbol that is not listed the lowest version.
  const groups = [...groupBy(entries, ({ version, template }) => `${version} ${template}`).values()].sort(
    ([a], [b]) => a.template - b.template || compareDebianVersions(a.version, b.version),
  )
  return groups.map((group, at) => {
    const [{ version, template }] = group
    const minimum = version === '0' ? '' : `(>= ${version})`
    const dependency = (templates[template] ?? main).replaceAll('#MINVER#', () => minimum).trim()
    return { soname, file: 'symbols', dependency, symbols: at === 0 ? null : group.map(({ symbol }) => symbol) }
  })
}

/** A library that `symbols` lists is not looked up in `shlibs`. */
export function minimumsIn(symbols = '', shlibs = ''): Minimum[] {
  const sections = symbols.replaceAll(/^#.*\n?/gm, '').split(/^(?=[^\s|*])/m)
  const listed = sections.flatMap((section) => ofLibrary(section.split('\n')))
  const sonames = new Set(listed.map(({ soname }) => soname))
  return [...listed, ...inShlibs(shlibs).filter(({ soname }) => !sonames.has(soname))]
}
