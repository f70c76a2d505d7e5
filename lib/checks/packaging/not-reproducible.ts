import { knownComponent, sonameStem } from '../../rocm/components'
import type { Rebuild, RebuildDifference } from '../../facts'
import type { Stack } from '../../release/stack'
import { sortedDistinct } from '../../collections'
import { counted } from '../../words'
import { subjectOf, type StateCheck, type Subject } from '../check'
import { skipped } from '../not-checked'

export const notReproducible: StateCheck = {
  id: 'not-reproducible',
  title: 'Rebuild differs',
  severity: 'warning',
  explanation:
    'Two builds of one source differ. Where only the order of symbols differs, the ABI is the same, but no one can verify the binary against its source.',
  remedy:
    'Go by the likely cause: use a compiler that emits device symbols in a fixed order, pass `-fuse-cuid=hash` and `-ffile-prefix-map`, and set `SOURCE_DATE_EPOCH`.',
  reference: 'https://reproducible-builds.org/docs/definition/',
  inspect: (stack) =>
    stack.rebuilds
      .filter(({ targets, host }) => targets.length > 0 || host)
      .map((rebuild) => ({
        subject: rebuildSubject(stack, rebuild),
        message: summary(rebuild),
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

function summary({ library, targets, host }: Rebuild): string {
  const inContent = targets.filter(({ difference }) => difference === 'content').length
  const places = [
    inContent > 0 && `in content on ${counted(inContent, 'target')}`,
    targets.length > inContent && `in order only on ${counted(targets.length - inContent, 'target')}`,
    host && 'outside its GPU code',
  ]
  return `Two builds of ${library} differ ${places.filter(Boolean).join(', and ')}.`
}

function line(place: string, { difference, causes }: RebuildDifference): string {
  return `${place}: ${difference}${causes.length > 0 ? ` (${causes.join(', ')})` : ''}`
}
