import { machine } from 'node:os'
import { beforeAll, expect, test } from 'vitest'
import { readDeclarations } from '@/ingest/headers/read'
import type { TypeChange } from '@/lib/drift/types/change'
import { compareTypes } from '@/lib/drift/types/compare'
import type { Declaration, Virtual } from '@/lib/facts/declarations'

/** Each is a header of its own. `$` becomes its prefix, and `«old|new»` differs between the sides. */
type Row = [what: string, answer: 'breaks' | 'doubt' | 'source' | 'quiet', header: string, file?: string]

const prefixOf = (row: number) => `q${String.fromCharCode(97 + Math.floor(row / 26), 97 + (row % 26))}_`
const INCLUDES = ['array', 'atomic', 'functional', 'map', 'memory', 'string', 'vector']
  .map((name) => `#include <${name}>\n`)
  .join('')

async function declared(rows: Row[], side: '$1' | '$2') {
  const headers = rows.map(([, , text, file = 'api.h'], row) => ({
    path: `include/${prefixOf(row)}/${file}`,
    text: `${INCLUDES}${text.replace(/«([^|]*)\|([^»]*)»/g, side).replaceAll('$', prefixOf(row))}\n`,
  }))
  const { declarations, failures } = await readDeclarations(headers, [], machine())
  expect(failures).toEqual([])
  return declarations
}

const symbolsOf = (declarations: Declaration[]) =>
  declarations.flatMap((one) => (one.kind === 'function' || one.kind === 'variable' ? (one.symbol ?? one.name) : []))

function compared(before: Declaration[], after: Declaration[]) {
  const exported = new Set(symbolsOf(before))
  return compareTypes(before, after, exported, {
    exports: (symbol) => exported.has(symbol),
    isSiblings: () => false,
    isMain: true,
    isRead: () => true,
    isElsewhere: () => false,
    cutOff: () => undefined,
    hasNewSoname: false,
  })
}

/** Tests that each change gets its answer. Gives a way to the changes of the row whose title starts with some words. */
export function testKinds(rows: Row[]): (what: string) => TypeChange[] {
  let sides: [Declaration[], Declaration[]]
  let changes: TypeChange[]
  beforeAll(async () => {
    sides = await Promise.all([declared(rows, '$1'), declared(rows, '$2')])
    changes = compared(sides[0], sides[1])
  })

  test.each(rows.map((row, at) => [row[0], row[1], at] as const))('%s: %s', (_, answer, row) => {
    const own = changes.filter(({ header }) => header.startsWith(prefixOf(row)))
    const has = (list: 'reasons' | 'doubts' | 'stopsRebuild') => own.some((change) => change[list].length > 0)
    const given = has('reasons') ? 'breaks' : has('doubts') ? 'doubt' : has('stopsRebuild') ? 'source' : 'quiet'
    expect(given, JSON.stringify(own.map(({ view, ...change }) => change))).toBe(answer)
  })

  test('whatever is no harmless change has its line, and code that shows it', () => {
    const told = changes.filter(
      ({ reasons, doubts, stopsRebuild }) => reasons.length + doubts.length + stopsRebuild.length > 0,
    )
    expect(told.length).toBeGreaterThan(0)
    expect(
      told.filter(
        ({ line, witness, sourceWitness }) =>
          !line || ![...witness, ...sourceWitness].some((text) => !text.startsWith('#include')),
      ),
    ).toEqual([])
  })

  test('equal headers have no changes', () => {
    for (const side of sides) expect(compared(side, structuredClone(side))).toEqual([])
  })

  test('facts that do not say what a class forbids show no change', () => {
    const older = sides[1].map((each) => ({ ...each, forbids: undefined, pointedBy: undefined }))
    expect([...compared(older, sides[1]), ...compared(sides[1], older)]).toEqual([])
  })

  test("an older reader's facts show no change that only a newer one could see", () => {
    const LATER = [
      'line',
      'convention',
      'pure',
      'virtual',
      'trivial',
      'inlined',
      'length',
      'ownSize',
      'scoped',
      'onConst',
      'volatile',
      'noexcept',
    ]
    const older = JSON.parse(JSON.stringify(sides[0].filter(({ kind }) => kind !== 'source')), function (key, value) {
      if (key === 'virtuals') return value.filter(({ again }: Virtual) => !again)
      if (/vector_size|_Complex|_BitInt|pointer to/.test(value?.builtin))
        return { builtin: '(unimplemented)', size: null }
      return LATER.includes(key) && !('array' in this) ? undefined : value
    })
    for (const found of [compared(older, sides[0]), compared(sides[0], older)])
      expect(found.flatMap(({ reasons, doubts, stopsRebuild }) => [...reasons, ...doubts, ...stopsRebuild])).toEqual([])
  })

  return (what) =>
    changes.filter(({ header }) => header.startsWith(prefixOf(rows.findIndex(([each]) => each.startsWith(what)))))
}
