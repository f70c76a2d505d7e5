import { basename } from 'node:path'
import { distinct, groupBy } from '../../collections'
import type { Consumer } from '../../release/binaries'
import { realPath } from '../../release/installing/file-system'
import { runpathsOf } from '../../release/loading/loader'
import { isSureMiss, missesFrom, missesThrough } from '../../release/loading/misses'
import { consumersIn, type Stack } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Lists, Named } from '../wording'

function message({ name, items }: Named & Lists): string {
  return `${name} needs ${listed(items)}, which the loader does not find.`
}

export const libraryUnreachable: StateCheck<Record<'not-searched' | 'needed-by-path', Named>> = {
  id: 'library-unreachable',
  title: 'Library out of reach',
  severity: 'blocker',
  explanation:
    "The release holds a needed library, but not where the loader looks: in the binary's RUNPATH, an inherited RPATH, the folders of ld.so.conf or the default ones. A NEEDED entry with a slash is a path, and is not searched for at all.",
  kinds: {
    'not-searched': {
      message,
      remedy: ({ name = 'the binary', items = ['the library'] }) =>
        `Add the folder of ${listed(items)} to the RUNPATH of ${name}, relative to \`$ORIGIN\`.`,
    },
    'needed-by-path': {
      when: 'If the entry is a path',
      message,
      remedy: ({ name = 'the binary', items = ['the library'] }) =>
        `Give ${listed(items.map((path) => basename(path)))} a soname, and link ${name} again.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  onApplications: 'blocker',
  inspect: (stack, build) =>
    consumersIn(stack, build).flatMap((asker) => {
      const misses = missesThrough(stack, asker).filter((miss) => miss.asker === asker)
      if (misses.length === 0) return []
      const each = [...groupBy(misses, ({ name }) => name).values()].map(([first]) => first)
      const names = each.map(({ name }) => name)
      return {
        subject: subjectOf(asker),
        kind: names.every((name) => name.includes('/')) ? 'needed-by-path' : 'not-searched',
        fields: { name: asker.name },
        items: names,
        hurts: misses.flatMap(({ chain }) => chain.slice(0, 1)),
        details: each.flatMap(({ chain, name, held }) => [
          [...chain.map((link) => link.name), name].join(' → '),
          ...(held ? [`${held.build.name} has it as ${held.file.path}`] : []),
          ...(name.includes('/') ? [] : [`Searched: ${searched(stack, chain)}`]),
        ]),
      }
    }),
  notChecked: (stack, build) => [
    ...skipped(
      'library-search',
      missesFrom(stack, build).flatMap((miss) => (isSureMiss(stack, miss) ? [] : basename(miss.name))),
    ),
    ...skipped(
      'cpu-variants',
      consumersIn(stack, build)
        .filter(dependsOnCpu)
        .map(({ name }) => name),
    ),
    ...skipped(
      'opened-libraries',
      consumersIn(stack, build)
        .filter(callsDlopen)
        .map(({ name }) => name),
    ),
  ],
}

/** The loader prefers a copy for the CPU at hand, and the resolver knows no CPU. */
function dependsOnCpu({ file }: Consumer): boolean {
  return file.path.includes('glibc-hwcaps/') || (file.runpath ?? []).some((element) => /\$\{?PLATFORM/.test(element))
}

function callsDlopen({ file }: Consumer): boolean {
  return file.imports.names().some((name) => name === 'dlopen' || name === 'dlmopen')
}

function searched(stack: Stack, chain: Consumer[]): string {
  const folders = runpathsOf(stack, chain).map((folder) => realPath(stack, folder) ?? folder)
  const rest = chain.at(-1)?.file.skipsDefaultFolders ? 'no default folder, by -z nodefaultlib' : "the system's folders"
  return [...distinct(folders), rest].join(', ')
}
