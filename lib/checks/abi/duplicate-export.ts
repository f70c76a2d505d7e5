import { isEnvironment, isRocmName } from '../../release/installing/places'
import { noiseKind } from '../../release/noise'
import type { Member } from '../../release/stack'
import { isWeak, symbolKey } from '../../release/symbols'
import { groupBy, sortedDistinct } from '../../collections'
import { counted, listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

/** Every HSA tool exports these, and the runtime looks each up by handle. */
const PLUG_IN_HOOK =
  /^(OnLoad|OnUnload|OnLoadTool(Prop)?|OnUnloadTool|HSA_AMD_TOOL_PRIORITY|rocprofiler_configure|rocprofiler_register_import_\w+)$/

/** The few names that two components export, found without grouping all the others. */
function sharedNames(members: Member[]): Set<string> {
  const owners = new Map<string, string>()
  const shared = new Set<string>()
  for (const { component, file } of members) {
    for (const name of file.exports.names()) {
      if ((owners.get(name) ?? component) === component) owners.set(name, component)
      else shared.add(name)
    }
  }
  return shared
}

export const duplicateExport: StateCheck<{ shared: Named & { others: string[] } }> = {
  id: 'duplicate-export',
  title: 'Symbol exported twice',
  severity: 'warning',
  explanation:
    'Libraries of different components export the same strong symbol. In a process that loads both, one of them silently runs the code of the other.',
  kinds: {
    shared: {
      message: ({ name, symbols, others }) =>
        `${name} shares ${counted(symbols.length, 'exported symbol')} with ${listed(others)}.`,
      remedy: () =>
        'Hide the symbols in each library that only uses them internally, with `-fvisibility=hidden` or a version script.',
    },
  },
  reference: 'https://gcc.gnu.org/wiki/Visibility',
  inspect(stack) {
    const shared = sharedNames(stack.members)
    const strong = stack.members.flatMap((member) =>
      member.file.exports
        .items()
        .filter((symbol) => shared.has(symbol.name) && !isWeak(symbol) && !PLUG_IN_HOOK.test(symbol.name))
        .map((symbol) => ({ member, symbol })),
    )
    const isGuest = ({ build, name }: Member): boolean =>
      isEnvironment(build) && !isRocmName(name, stack.componentNames)
    const clashes: { first: Member; other: Member; key: string }[] = []
    for (const all of groupBy(
      strong,
      ({ member, symbol }) => `${member.file.architecture} ${symbolKey(symbol)}`,
    ).values()) {
      const [first, ...rest] =
        all.length > 1 ? all.filter(({ member, symbol }) => !noiseKind(stack.policy, member, symbol)) : []
      for (const { member, symbol } of rest) {
        const isRival = first && member.component !== first.member.component && member.stem !== first.member.stem
        if (isRival && !(isGuest(member) && isGuest(first.member)))
          clashes.push({ first: first.member, other: member, key: symbolKey(symbol) })
      }
    }
    return [...groupBy(clashes, ({ first }) => first)].map(([member, own]) => {
      const symbols = sortedDistinct(own.map(({ key }) => key))
      const others = groupBy(own, ({ other }) => other.name)
      return {
        subject: subjectOf(member),
        kind: 'shared',
        fields: { name: member.name, others: [...others.keys()] },
        symbols,
        details: [...others].map(([name, same]) => `${name} also exports ${counted(same.length, 'symbol')}`),
      }
    })
  },
}
