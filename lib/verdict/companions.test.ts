import { expect, test } from 'vitest'
import { build, library, release } from '@/test/support/facts'
import { emptyManifest } from '../facts/contents'
import { combined, movesBetween } from '../release/moves'
import { stackOf } from '../release/stack'
import { judgeChange } from './change'
import { companionsAmong } from './companions'

const RUNS = Number(process.env.PROPERTY_RUNS ?? 15)
const SEED = Number(process.env.PROPERTY_SEED ?? 1)
const NAMES = ['rocrand', 'rocfft', 'rocblas', 'rocsparse', 'hipfft', 'hipblas']

/** Two sound releases. Between them a library may change its soname, gain or lose a symbol, use others or go. */
function releases(seed: number) {
  let state = Math.imul(seed, 2_654_435_761) >>> 0
  const chance = (odds) => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32 < odds
  const side = (isNew) => {
    const made = []
    for (const name of NAMES) {
      if (isNew && made.length > 0 && chance(0.08)) continue
      const major = isNew && chance(0.3) ? 2 : 1
      const extra = isNew ? (chance(0.5) ? [`${name}_new`] : []) : chance(0.12) ? [`${name}_old`] : []
      const uses = made.filter(() => chance(0.35))
      const file = library(`lib${name}.so.${major}`, {
        exports: [`${name}_run`, ...extra],
        needed: uses.map(({ file }) => file.soname),
        imports: uses.map(({ symbols }) => (chance(0.6) ? symbols.at(-1) : symbols[0])),
      })
      const facts = { version: isNew ? '2-1' : '1-1', manifest: { ...emptyManifest(), source: name } }
      made.push({ file, symbols: [`${name}_run`, ...extra], build: build(`lib${name}${major}`, [file], facts) })
    }
    return stackOf(release(made.map((each) => each.build)))
  }
  return { into: side(false), from: side(true) }
}

test('the set is as small as any that passes, and none is found only where no set passes', async () => {
  const sizes = new Set()
  for (let seed = SEED; seed < SEED + RUNS; seed++) {
    const { from, into } = releases(seed)
    const moves = movesBetween(from, into)
    const blockers = []
    for (let bits = 0; bits < 2 ** moves.length; bits++) {
      const change = combined(moves.filter((_, at) => bits & (1 << at)))
      const { assessment } = await judgeChange(
        { release: into, baseline: null },
        change,
        async ({ facts }) => facts.builds,
      )
      blockers.push(assessment.findings.filter(({ severity, status }) => severity === 'blocker' && status === 'new'))
    }
    for (const [at, asked] of moves.entries()) {
      const bitsOf = (some) => some.reduce((bits, move) => bits | (1 << moves.indexOf(move)), 1 << at)
      const passing = blockers.flatMap((found, bits) =>
        bits & (1 << at) && found.length === 0 ? bits.toString(2).replaceAll('0', '').length - 1 : [],
      )
      const found = await companionsAmong(moves.toSpliced(at, 1), async (some) => blockers[bitsOf(some)])
      const size = found.remaining.length > 0 ? Infinity : found.moves.length
      expect(size, `seed ${seed}, ${asked.source}`).toBe(Math.min(...passing))
      sizes.add(size)
    }
  }
  expect([...sizes]).toEqual(expect.arrayContaining([0, 1, 2, Infinity]))
}, 600_000)

test('a search that is cut short says so, and gives a set with nothing to spare', async () => {
  const moves = Array.from({ length: 16 }, (_, at) => ({
    source: `s${at}`,
    builds: [{ ...build(`p${at}`, []) }],
    held: [],
  }))
  const blocker = (at) => ({
    id: `${at}`,
    check: '',
    message: `p${2 * at} or p${2 * at + 1}`,
    details: [],
    causes: [],
    symbols: [],
    items: [],
    rebuild: [],
  })
  const unmet = async (chosen) =>
    [0, 1, 2, 3, 4, 5, 6, 7]
      .filter((at) => !moves.slice(2 * at, 2 * at + 2).some((move) => chosen.includes(move)))
      .map(blocker)
  const found = await companionsAmong(moves as never, unmet as never)
  expect(found).toMatchObject({ moves: { length: 8 }, remaining: [], isSmallest: false })
})
