import { takeoversBy, type Clash } from '../../drift/upgrades'
import { ecosystemOf } from '../../ecosystems'
import { hasExactRelations } from '../../facts'
import { counted } from '../../words'
import { packageSubject, type DriftCheck } from '../check'
import { seen } from '../seen'
import type { Lists, Named, Wording } from '../wording'

type Fields = Named & { old: string; oldVersion: string; declare: string }

function wording(consequence: (old: string) => string, when?: string): Wording<Fields> {
  return {
    when,
    message: ({ name, old, oldVersion, items }: Fields & Lists) =>
      `${name} takes ${items.length > 1 ? `${counted(items.length, 'path')} ` : `${items[0]} `}over from ${old} ${oldVersion}, ${consequence(old)}.`,
    remedy: ({ name = 'the new owner', declare = 'that it replaces the old one' }) => `Declare in ${name} ${declare}.`,
  }
}

export const pathTakenOver: DriftCheck<Record<Clash, Fields>> = {
  id: 'path-taken-over',
  title: 'Path changes owner',
  severity: 'blocker',
  explanation:
    "A path moves to another package, which does not declare that it replaces the baseline's version of the old owner. dpkg needs a Replaces or a Conflicts, and rpm an Obsoletes, a Conflicts or a dependency on the newer version. pip deletes the path if it upgrades the old owner last. It is a warning where upgrading everything at once may work.",
  kinds: {
    refused: wording(() => 'and does not replace that version, so the upgrade stops'),
    'refused-alone': wording((old) => `so it cannot be installed until ${old} is upgraded or removed`),
    lost: wording((old) => `and the upgrade of ${old} then deletes what moved`),
    'may-be-lost': wording((old) => `and upgrading or removing ${old} later deletes what moved`),
    aliased: {
      ...wording(
        (old) => `across the link between / and /usr, and upgrading ${old} later deletes what moved`,
        'For a move between / and /usr',
      ),
      remedy: ({ name = 'the new owner' }) =>
        `Declare in ${name} \`Conflicts\` on the old owner's version, since \`Replaces\` misses such a path.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-relationships.html#overwriting-files-in-other-packages',
  onApplications: 'blocker',
  compare: (comparison) =>
    comparison.builds.filter(hasExactRelations).flatMap((build) =>
      takeoversBy(comparison, build).map(({ old, paths, clash }) => ({
        subject: packageSubject(build),
        severity: clash === 'refused' || clash === 'lost' ? 'blocker' : 'warning',
        kind: clash,
        fields: {
          name: build.name,
          old: old.name,
          oldVersion: old.version,
          declare: ecosystemOf(build).upgrades?.takingOver(old.name, old.version) ?? '',
        },
        items: paths,
        seen: paths.map((path) => seen(path, 'shared', old.name)),
        details: paths.length > 1 ? paths : [],
      })),
    ),
}
