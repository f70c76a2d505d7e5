import { distinct, sortedDistinct } from '../../collections'
import { callersOf } from '../../drift/callers'
import type { Comparison } from '../../drift/comparison'
import type { TypeChange } from '../../drift/types/change'
import { typeDrift, type TypeDrift } from '../../drift/types/type-drift'
import { inBuildOrder, toRebuild } from '../../release/rebuild-order'
import { buildsNamed } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type DriftCheck, type Importer, type Observation } from '../check'
import type { Named } from '../wording'
import { digestOf, seen } from '../seen'

function detailOf({ name, reasons, evidence, doubtful }: TypeDrift): string {
  const doubt = doubtful ? ', and nothing shows that other programs depend on it' : ''
  return `${name}: ${reasons.join(' ')}${evidence === 'dwarf' ? ` The evidence is DWARF${doubt}.` : ''}`
}

type Changed = Named & {
  /** The types or functions, as the message names them. */
  changed: string
}

export type TypeKinds = { 'same-soname': Changed & { users: string[] }; 'new-soname': Changed }

export function typeWording(undo: (changed?: string) => string): DriftCheck<TypeKinds>['kinds'] {
  return {
    'same-soname': {
      message: ({ name, changed, users }) =>
        `${name} changed ${changed}, and its soname is unchanged.${users.length > 0 ? ` ${listed(users)} ${users.length > 1 ? 'use' : 'uses'} what changed.` : ''}`,
      remedy: ({ name = 'the library', changed }) => `${undo(changed)}, or give ${name} a new soname.`,
    },
    'new-soname': {
      when: 'Under a new soname',
      message: ({ name, changed }) => `${name} changed ${changed}, along with its soname.`,
      remedy: () => 'Nothing is needed beyond the rebuilds that `soname-changed` lists.',
    },
  }
}

/** The breaks that `isWanted` picks, for each library. Under a new soname they are information. */
export function changedTypes(
  comparison: Comparison,
  isWanted: (change: TypeChange) => boolean,
  describe: (changes: TypeChange[]) => string,
): Observation<TypeKinds>[] {
  return comparison.pairs.flatMap((pair) => {
    const changes = (typeDrift(comparison, pair) ?? []).filter((change) => change.breaks && isWanted(change))
    if (changes.length === 0) return []
    const symbols = sortedDistinct(changes.flatMap(({ reachedBy }) => reachedBy.map(({ symbol }) => symbol)))
    const listing = {
      subject: subjectOf(pair.after),
      symbols,
      types: distinct(changes.filter(({ kind }) => kind !== 'function').map(({ name }) => name)),
      seen: changes.map(({ name, breakage }) => seen(name, 'change', digestOf(breakage))),
      details: changes.map(detailOf),
    }
    const fields = { name: pair.after.name, changed: describe(changes) }
    if (!pair.sameSoname) return { ...listing, severity: 'info', kind: 'new-soname', fields }

    const callers = callersOf(comparison, pair, symbols)
    const importers = callers.map(({ consumer, names }): Importer => ({
      package: consumer.build.name,
      file: consumer.name,
      symbols: names,
    }))
    const packages = inBuildOrder(
      comparison.after,
      importers.map((importer) => importer.package),
      comparison.before,
    )
    // Only a build that the baseline held too is known to predate the change.
    const unchanged = callers.filter(({ consumer }) =>
      buildsNamed(comparison.before, consumer.build.name).some(({ id }) => id === consumer.build.id),
    )
    return {
      ...listing,
      ...(changes.every(({ doubtful }) => doubtful) && { severity: 'warning' }),
      kind: 'same-soname',
      fields: { ...fields, users: packages },
      importers,
      rebuild: toRebuild(
        comparison.after,
        unchanged.map(({ consumer }) => consumer),
        comparison.before,
      ),
      hurts: callers.map(({ consumer }) => consumer),
    }
  })
}
