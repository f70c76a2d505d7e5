import { sum } from '@/lib/collections'
import { demangle } from '@/lib/demangle'
import type { WholeList } from '@/lib/published/answers'
import type { Fields } from '@/lib/published/manifest'
import type { Comparison } from '@/lib/resources'
import type { Copier } from './copier'

/** Of each kind of change. Noise and kernels are template instances, which come and go by the hundred thousand. */
const MOST = { exports: 10_000, noise: 200, kernels: 100 }
const CHANGES = ['removed', 'changed', 'added']

type Names = WholeList<{ name: string }>

/** The starts of a list's parts as one list, which the pages filter themselves. */
async function startsOf(copier: Copier, path: string, fields: Fields, parts: [Fields, number][]): Promise<Names> {
  const lists: Names[] = []
  for (const [filter, most] of parts) lists.push(await copier.askList(path, { ...fields, ...filter }, most))
  return { items: lists.flatMap(({ items }) => items), unpublished: sum(lists, (list) => list.unpublished) }
}

export async function copyComparison(copier: Copier, pair: string): Promise<void> {
  const [from, to] = pair.split(' ').map((id) => `@${id}`)
  const lists = new Map<string, Names>()
  const copyStarts = async (path: string, fields: Fields, parts: [Fields, number][]): Promise<unknown> =>
    lists.set(copier.keyOf(path, fields), await startsOf(copier, path, fields, parts))
  const comparison = await copier.copy<Comparison>('/comparison', { from, to })
  for (const { key: library, exports, types, targets, status } of comparison?.libraries ?? []) {
    const fields = { from, to, library }
    if (exports && Object.values(exports).some(Boolean)) {
      await copyStarts('/comparison/symbols', fields, [
        ...CHANGES.map((change): [Fields, number] => [{ change, noise: 'false' }, MOST.exports]),
        ...CHANGES.map((change): [Fields, number] => [{ change, noise: 'true' }, MOST.noise]),
      ])
    }
    if (types && types.breaking + types.harmless > 0) await copier.copyList('/comparison/types', fields)
    for (const drift of status === 'compared' ? (targets ?? []) : []) {
      const counts = {
        changed: drift.kernelsChanged + drift.kernelsRegressed,
        removed: drift.kernelsRemoved,
        added: drift.kernelsAdded,
      }
      const parts = Object.entries(counts).flatMap(([change, count]): [Fields, number][] =>
        count > 0 ? [[{ change }, MOST.kernels]] : [],
      )
      if (parts.length > 0) await copyStarts('/comparison/kernels', { ...fields, target: drift.target }, parts)
    }
  }
  // To start c++filt from a process of this size costs more than its work on one list.
  const readable = await demangle([...lists.values()].flatMap(({ items }) => items.map(({ name }) => name)))
  for (const [key, { items, unpublished }] of lists)
    copier.packs.put(key, {
      items: items.map((row) => ({ ...row, demangled: readable.get(row.name) ?? null })),
      unpublished,
    })
}
