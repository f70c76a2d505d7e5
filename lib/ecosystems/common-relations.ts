import type { Relations, Runtime } from './ecosystem'

function namesIn(relation: string): string[] {
  return relation.split('|').map((choice) => /[^\s(<>=!~:]+/.exec(choice)?.[0] ?? '')
}

const RELEASE: Record<Runtime, RegExp> = { glibc: /^\d+\.\d+/, 'libstdc++': /^\d+/ }

/**
 * For relations that are a name and then a constraint: `a (>= 1) | b:any`, `a >=1`, `a>=1` or `a: why`.
 * `runtimes` has the names of the packages that hold each.
 */
export function commonRelations(runtimes: Partial<Record<Runtime, string[]>> = {}): Relations {
  return {
    namesIn,
    plainNamesIn: namesIn,
    pinnedBy: (relation) => (/[\s(]==?\s?\d/.test(relation) && /^[^\s(<=>]+/.exec(relation)?.[0]) || null,
    floorOf(relation, runtime) {
      const [, name = '', least = ''] = /^([^\s(>]+) ?\(?>[=>]? ?(.*)/.exec(relation) ?? []
      const release = runtimes[runtime]?.includes(name) && RELEASE[runtime].exec(least)?.[0]
      return release ? { release } : null
    },
  }
}
