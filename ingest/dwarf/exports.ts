import { isMangled } from '@/lib/facts/cxx-names'
import { groupBy } from '@/lib/collections'
import type { AbiNode, Corpus } from './abixml'

/** As `elf-symbol-id` and `alias` spell it. In a detached file, the version is part of the name. */
function idOf({ attributes: { name = '', version, 'is-default-version': isDefault } }: AbiNode): string {
  return version ? `${name}${isDefault === 'yes' ? '@@' : '@'}${version}` : name
}

const nameIn = (id: string): string => id.replace(/@.*/, '')
const isOldVersion = (id: string): boolean => id.includes('@') && !id.includes('@@')

/** With `-g1`, and in assembly, every function seems to take and to return nothing. */
function statesTypes(unit: AbiNode[], { types }: Corpus): boolean {
  return unit.some(({ attributes, children }) =>
    [attributes, ...children.map((child) => child.attributes)].some(
      ({ 'type-id': id }) => id && types.get(id)?.attributes.name !== 'void',
    ),
  )
}

/**
 * The function or variable behind each export's default version. abidw goes by address, where a linker may have folded
 * unrelated functions into one, so another name at that address counts only if it is one version of several.
 */
export function describedExports(corpus: Corpus): Map<string, AbiNode> {
  const ids = corpus.symbols.map(idOf)
  const versioned = new Set(ids.filter(isOldVersion).map(nameIn))
  const inlined = new Set(
    corpus.symbols
      .filter(({ attributes }) => attributes.binding !== 'global-binding')
      .map(idOf)
      .filter(isMangled),
  )
  const groups = corpus.symbols.map((symbol) => [idOf(symbol), ...(symbol.attributes.alias?.split(',') ?? [])])
  const sharers = groupBy(
    groups.flatMap((group) => group.map((id) => ({ id, group }))),
    ({ id }) => id,
  )
  const described = new Map<string, AbiNode>()
  for (const node of corpus.units.filter((unit) => statesTypes(unit, corpus)).flat()) {
    const { 'elf-symbol-id': id = '', 'mangled-name': mangled = '', name } = node.attributes
    const candidates = (sharers.get(id) ?? [])
      .flatMap(({ group }) => group)
      .filter((each) => !inlined.has(each) && (!versioned.has(nameIn(each)) || each.includes('@@')))
      .map(nameIn)
    const own = isMangled(mangled) ? mangled : name
    const isAlone = sharers.get(id)?.every(({ group }) => group.length === 1)
    for (const symbol of candidates) {
      if (symbol === own || (!described.has(symbol) && (isAlone || versioned.has(symbol)))) described.set(symbol, node)
    }
  }
  return described
}
