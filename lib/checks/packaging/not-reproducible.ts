import { knownComponent, sonameStem } from '../../rocm/components'
import type { Rebuild, RebuildCause, RebuildDifference } from '../../facts'
import type { Stack } from '../../release/stack'
import { sortedDistinct } from '../../collections'
import { counted } from '../../words'
import { subjectOf, type Cause, type ReleaseCheck, type Subject } from '../check'
import { skipped } from '../not-checked'
import type { Named, Wording } from '../wording'

type Kinds = Record<RebuildCause, Difference>

/** `inContent` and `inOrder` count targets. */
type Difference = Named & { inContent: number; inOrder: number; inHost: boolean }

function message({ name, inContent, inOrder, inHost }: Difference): string {
  const places = [
    inContent > 0 && `in content on ${counted(inContent, 'target')}`,
    inOrder > 0 && `in order only on ${counted(inOrder, 'target')}`,
    inHost && 'outside its GPU code',
  ]
  return `Two builds of ${name} differ ${places.filter(Boolean).join(', and ')}.`
}

function wording(when: string, how: string): Wording<Difference> {
  return { when, message, remedy: ({ name = 'the library' }) => `Build ${name} ${how}.` }
}

export const notReproducible: ReleaseCheck<Kinds> = {
  id: 'not-reproducible',
  title: 'Rebuild differs',
  severity: 'warning',
  explanation:
    'Two builds of one source differ. Where only the order of symbols differs, the ABI is the same, but no one can verify the binary against its source.',
  kinds: {
    'symbol-order': wording('For the order of symbols', 'with a compiler that emits device symbols in a fixed order'),
    'hip-cuid': wording("For HIP's unit IDs", 'with `-fuse-cuid=hash`'),
    'build-path': wording('For a build path', 'with `-ffile-prefix-map`'),
    timestamp: wording('For a timestamp', 'with `SOURCE_DATE_EPOCH` set'),
    unexplained: {
      when: 'Otherwise',
      message,
      remedy: ({ name = 'the library' }) => `Compare the two builds of ${name} with diffoscope.`,
    },
  },
  reference: 'https://reproducible-builds.org/docs/definition/',
  inspectRelease: (stack) =>
    stack.rebuilds
      .filter(({ targets, host }) => targets.length > 0 || host)
      .map((rebuild) => ({
        subject: rebuildSubject(stack, rebuild),
        ...causeOf(rebuild),
        targets: rebuild.targets.map(({ id }) => id),
        symbols: sortedDistinct(rebuild.targets.flatMap(({ added, removed }) => [...added, ...removed])),
        details: [
          ...rebuild.targets.map((target) => line(target.id, target)),
          ...(rebuild.host ? [line('host', rebuild.host)] : []),
        ],
      })),
  notChecked: (stack) =>
    stack.rebuilds.flatMap(({ library, partial, unchecked }) => [
      ...skipped('cut-rebuild-diff', partial ? [library] : []),
      ...unchecked.flatMap((remark) => skipped('rebuild-remark', [library], { remark })),
    ]),
}

function rebuildSubject(stack: Stack, { library, component, evidence }: Rebuild): Subject {
  const stem = sonameStem(library)
  const member = stack.members.find((each) => each.stem === stem)
  return member
    ? { ...subjectOf(member), evidence }
    : {
        component: knownComponent(library, stack.componentNames) ?? component,
        architecture: 'all',
        stem,
        package: null,
        version: null,
        library,
        evidence,
        isApplication: false,
      }
}

/** The first cause that is known gives the kind. */
function causeOf({ library, targets, host }: Rebuild): Cause<Kinds> {
  const causes = [...targets, ...(host ? [host] : [])].flatMap((each) => each.causes)
  const inContent = targets.filter(({ difference }) => difference === 'content').length
  return {
    kind: causes.find((cause) => cause !== 'unexplained') ?? 'unexplained',
    fields: { name: library, inContent, inOrder: targets.length - inContent, inHost: Boolean(host) },
  }
}

function line(place: string, { difference, causes }: RebuildDifference): string {
  return `${place}: ${difference}${causes.length > 0 ? ` (${causes.join(', ')})` : ''}`
}
