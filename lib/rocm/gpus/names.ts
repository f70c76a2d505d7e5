import { groupBy, once } from '../../collections'
import { CPUS_WITHOUT_GRAPHICS, GPU_NAMES } from './table'
import { wordsOf } from './words'

export interface Name {
  /** Null for a CPU without graphics. */
  processor: string | null
  text: string
  kind: 'gpu' | 'cpu' | 'chip' | 'id'
}

export const allNames = once((): Name[] => [
  ...Object.entries(GPU_NAMES).flatMap(([processor, { products, others = [], cpus = [], chips = [] }]) => [
    ...[...products, ...others, ...cpus].map((text): Name => ({
      processor,
      text,
      kind: cpus.includes(text) || text.startsWith('Ryzen') ? 'cpu' : 'gpu',
    })),
    ...chips.map((text): Name => ({ processor, text, kind: 'chip' })),
  ]),
  ...CPUS_WITHOUT_GRAPHICS.map((text): Name => ({ processor: null, text, kind: 'cpu' })),
])

function indexBy(keysOf: (words: string[], name: Name) => string[][]): Map<string, Name[]> {
  const entries = allNames().flatMap((name) =>
    keysOf(wordsOf(name.text.replace(/\(.*/, '')), name).map((key) => ({ key: key.join(' '), name })),
  )
  return new Map([...groupBy(entries, ({ key }) => key)].map(([key, own]) => [key, own.map(({ name }) => name)]))
}

const isModel = (word: string): boolean => /^\d/.test(word)

/** By the spellings that can mean nothing else: "Radeon RX 6700 XT", "RX 6700 XT" and "Radeon 6700 XT". */
export const byFullName = once(() =>
  indexBy((words, { kind }) => {
    const [brand, series = '', ...rest] = words
    if (kind === 'chip') return words.length > 1 ? [words] : []
    const needsBrand = isModel(series) || ['vega', 'z'].includes(series) || !rest.some(isModel)
    return [
      words,
      ...(needsBrand ? [] : [[series, ...rest]]),
      ...(brand === 'radeon' && series === 'rx' && /^\d{4}/.test(rest[0] ?? '') ? [[brand, ...rest]] : []),
    ]
  }),
)

/** By the spellings that other makers use too: "W6800", "Vega 10", and a model with its suffix, such as "6700 XT". */
export const byShortName = once(() =>
  indexBy((words) => {
    const model = words.findIndex(isModel)
    if (model < 1) return []
    // The W of the W5700X is part of its model, and without it the name is a CPU's.
    const standsAlone = /^[a-z]{2,} \d{3,}[a-z]/.test(words.slice(model - 1).join(' '))
    return [words.slice(model - 1), ...(standsAlone ? [words.slice(model)] : [])]
  }),
)

/** By the code names that are everyday words too, such as Phoenix and Strix, which are also brands of cards. */
export const byChipWord = once(() =>
  indexBy((words, { kind }) => (kind === 'chip' && words.length === 1 ? [words] : [])),
)

export const byPciId = once(
  () =>
    new Map(
      Object.entries(GPU_NAMES).flatMap(([processor, { ids }]) =>
        (ids?.split(' ') ?? []).map((id): [string, Name[]] => [id, [{ processor, text: id, kind: 'id' }]]),
      ),
    ),
)
