import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { build, code, library, program, reportedLibrary } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import type { Store } from '../../db/store'
import { computeAssessment } from '../../use-cases/assess'
import { ship } from '../../use-cases/ship'
import { componentAcrossDistros, componentsPicture } from './components'
import { faultsPicture, releaseChanges } from './faults'
import { targetPicture } from './target'
import { sideBySide, targetsPicture } from './targets'

const BOTH = ['gfx1030', 'gfx1100']
const complete = { complete: true }
const pack = (name, version, soname, options) => build(name, [library(soname, options)], { version })
const blas = (version, options = {}, soname = 'librocblas.so.0') =>
  pack('rocblas', version, soname, { exports: ['sgemm', 'legacy'], targets: BOTH, ...options })
const solver = pack('rocsolver', '6.0', 'librocsolver.so.0', {
  needed: ['librocblas.so.0'],
  imports: ['legacy'],
  targets: BOTH,
})
const fft = (version, options = {}) => pack('rocfft', version, 'librocfft.so.0', { targets: BOTH, ...options })

let store: Store
beforeAll(async () => {
  store = await scratchStore()
  const kernels = (...own) => ({ targets: [code('gfx1030', own), code('gfx1100')] })
  await put(store, 'd/one', [blas('6.0'), solver, fft('6.0', kernels('old', 'wide', 'tight'))], complete)
  const changed = kernels('fresh', { name: 'wide', layout: '0:4:by_value' }, { name: 'tight', spills: 3 })
  const narrower = blas('6.1', { exports: ['sgemm', 'dgemm', '__hip_cuid_1'], targets: ['gfx1030', 'gfx1201'] })
  await put(store, 'd/two', [narrower, solver, fft('6.1', changed)], complete)
  await put(store, 'd/three', [blas('6.2', { exports: ['sgemm'] }, 'librocblas.so.1'), solver], complete)

  for (const builds of [
    [blas('1'), fft('1', { execStack: true })],
    [blas('2', { exports: ['sgemm'], targets: ['gfx1030'] }), fft('1', { execStack: true })],
    [blas('3', { exports: ['sgemm', 'other'] }), fft('1', { execStack: true })],
    [blas('4', { exports: ['sgemm', 'other', 'legacy'] }), fft('1', { execStack: true })],
  ])
    await put(store, 'rolling/tip', builds, complete)

  await put(store, 'vague/whole', [blas('1'), fft('1', { execStack: true })], complete)
  await put(store, 'vague/part', [blas('1')])
  await put(
    store,
    'reports/a',
    [build('rocfft', [reportedLibrary('librocfft.so.0', ['run'])], { version: '5.1-1' }), blas('1')],
    complete,
  )
  await put(
    store,
    'reports/b',
    [build('rocfft', [reportedLibrary('librocfft.so.0', ['go', 'run'])], { version: '5.1-1' }), blas('1')],
    complete,
  )
})
afterAll(() => store.close())

const of = (distro, more = {}) => ({ distro, last: 40, ...more })
const cellsOf = ({ rows }, name) => rows.find((row) => [row.processor, row.component].includes(name)).cells
const libraries = (moved) => moved.map(({ library }) => library)

describe('targets', () => {
  test('a cell counts whole chains, and names what lost or gained the target', async () => {
    const picture = await targetsPicture(store, of('d'))
    expect(picture.steps.map(({ label }) => label)).toEqual(['one', 'two', 'three'])
    const [one, two, three] = cellsOf(picture, 'gfx1100')
    expect(one).toMatchObject({ libraries: 3, shipped: 3, lost: [], gained: [] })
    expect(two).toMatchObject({ libraries: 3, shipped: 1, lacking: 2, cutOff: 1 })
    expect([two.lost, three.gained].map(libraries)).toEqual([['librocblas.so.0'], ['librocblas.so.1']])
    // rocSOLVER has the code, and imports a symbol that is gone.
    expect(cellsOf(picture, 'gfx1030')[1]).toMatchObject({ shipped: 2, lost: [] })
  })

  test('a library that is gone takes its targets with it, and only those', async () => {
    const picture = await targetsPicture(store, of('d', { component: 'rocfft' }))
    expect(libraries(cellsOf(picture, 'gfx1030')[2].lost)).toEqual(['librocfft.so.0'])
    expect(cellsOf(picture, 'gfx1201')[2].lost).toEqual([])
  })

  test('what a partial snapshot lacks, or a report does not show, is no loss and is counted', async () => {
    const partial = await targetsPicture(store, of('vague'))
    expect(cellsOf(partial, 'gfx1030')[1].lost).toEqual([])
    expect(partial.notCompared).toEqual([0, 1])
    const reported = await targetsPicture(store, of('reports'))
    expect(cellsOf(reported, 'gfx1030')[1]).toMatchObject({ libraries: 2, shipped: 1, lacking: 0, unknown: 1 })
    expect(reported.notCompared).toEqual([0, 1])
  })

  test('`last` keeps the baseline of the first step that it gives', async () => {
    const { total, steps } = await targetsPicture(store, of('d', { last: 2 }))
    expect([total, ...steps.map(({ baseline }) => baseline.release)]).toEqual([3, 'one', 'two'])
  })

  test('distros stand side by side at their newest release', async () => {
    const picture = await sideBySide(store, 1)
    expect(picture.steps.map(({ label }) => label)).toEqual(['three', 'b', 'tip', 'part'])
    expect(picture.steps[0].rocmVersions).toEqual(['6.2', '6.0'])
    expect(cellsOf(picture, 'gfx1030').map(({ shipped, lost }) => [shipped, lost.length])).toEqual([
      [1, 0],
      [1, 0],
      [2, 0],
      [1, 0],
    ])
  })
})

describe('one target', () => {
  test('families, layouts, spills and size are those of that target', async () => {
    const [one, two] = (await targetPicture(store, of('d', { target: 'gfx1030' }))).cells
    expect(one).toMatchObject({ kernels: null, layouts: null, size: { bytes: 3 * 4096, partial: false } })
    expect(two.kernels).toEqual({
      familiesAdded: ['fresh'],
      familiesRemoved: ['old'],
      added: 1,
      removed: 1,
      partial: false,
    })
    expect(two.layouts).toEqual({ changed: 1, spilling: 1, partial: false })
    const [, quiet] = (await targetPicture(store, of('d', { target: 'gfx1100' }))).cells
    expect(quiet).toMatchObject({ kernels: { familiesAdded: [], removed: 0 }, layouts: { changed: 0, spilling: 0 } })
  })

  test('figures that leave a library out say so, and with none known there are none', async () => {
    const query = of('reports', { target: 'gfx1030' })
    const [, some] = (await targetPicture(store, query)).cells
    expect(some).toMatchObject({ size: { bytes: 4096, partial: true }, kernels: { partial: true } })
    const [, none] = (await targetPicture(store, { ...query, component: 'rocfft' })).cells
    expect(none).toMatchObject({ size: null, kernels: null, layouts: null })
  })
})

describe('components', () => {
  test('breaks, additions, noise and a new soname are kept apart', async () => {
    const picture = await componentsPicture(store, of('d'))
    expect(picture.rows[0].component).toBe('rocblas')
    expect(cellsOf(picture, 'rocblas')).toMatchObject([
      { state: 'first', version: '6.0', symbols: null, severity: null },
      {
        state: 'updated',
        symbols: { broken: 1, dropped: 0, added: 1, noise: 1 },
        types: null,
        severity: 'blocker',
        packages: ['rocsolver'],
      },
      {
        sonames: [{ from: 'librocblas.so.0', to: 'librocblas.so.1' }],
        symbols: { broken: 0, dropped: 1 },
        severity: null,
        packages: ['rocsolver'],
      },
    ])
    expect(cellsOf(picture, 'rocsolver').map(({ state }) => state)).toEqual(['first', 'same', 'same'])
  })

  test('a component is removed only from a complete snapshot', async () => {
    const pictures = await componentAcrossDistros(store, 'rocfft', 40)
    const states = pictures.map((picture) => [picture.distro, cellsOf(picture, 'rocfft').at(-1).state])
    expect(Object.fromEntries(states)).toEqual({ d: 'removed', reports: 'updated', rolling: 'same', vague: 'unknown' })
  })
})

describe('faults', () => {
  const statesIn = async (query) =>
    Object.fromEntries((await faultsPicture(store, query)).rows.map(({ check, cells }) => [check, cells]))

  test('a rolling release shows the upload that brought each, and the one that fixed it', async () => {
    expect(await statesIn(of('rolling'))).toEqual({
      'exec-stack': ['open', 'open', 'open', 'open'],
      'target-lost': [null, 'new', 'fixed', null],
      'symbol-removed': [null, 'new', 'open', 'fixed'],
    })
    const { release, steps } = await faultsPicture(store, of('rolling'))
    expect([release, steps[1].uploads]).toEqual(['tip', [{ component: 'rocblas', from: '1', to: '2', removed: [] }]])
  })

  test('a new soname ends a break, and a partial snapshot ends nothing', async () => {
    expect(await statesIn(of('d'))).toMatchObject({ 'symbol-removed': [null, 'new', 'fixed'] })
    expect(await statesIn(of('vague'))).toEqual({ 'exec-stack': ['open', 'unknown'] })
  })

  test('a blocker that hits an application outranks one that hits a GPU', async () => {
    const application = build('blender', [
      program('usr/bin/blender', { needed: ['librocblas.so.0'], imports: ['legacy'] }),
    ])
    await put(store, 'used/a', [blas('1'), fft('1'), application], complete)
    await put(
      store,
      'used/b',
      [blas('2', { exports: ['sgemm'] }), fft('2', { targets: ['gfx1030'] }), application],
      complete,
    )
    const changes = await releaseChanges(store, { distro: 'used', release: 'b' })
    expect(changes.new[0]).toMatchObject({ check: 'symbol-removed', applications: ['blender'], packages: [] })
    expect(changes.new.find(({ check }) => check === 'target-lost')).toMatchObject({
      applications: [],
      targets: ['gfx1100'],
    })
    const { rows } = await componentsPicture(store, of('used'))
    expect(rows.map(({ component, cells }) => [component, cells[1].applications])).toEqual([
      ['rocblas', ['blender']],
      ['rocfft', []],
    ])
  })

  const history = async (distro, ...uploads) => {
    for (const builds of uploads) await put(store, `${distro}/tip`, builds, complete)
    return (await faultsPicture(store, of(distro))).rows
  }
  const blamed = ({ sightings }) => sightings.map((each) => each?.uploads.join() ?? null)

  test("a new soname's victim is not blamed, and the filter finds the upload that is", async () => {
    const user = (version, soname) => pack('rocsolver', version, 'librocsolver.so.0', { needed: [soname] })
    const [row] = await history(
      'blame',
      [blas('1'), user('1', 'librocblas.so.0'), fft('1')],
      [blas('2', {}, 'librocblas.so.1'), user('2', 'librocblas.so.0'), fft('2')],
      [blas('3', {}, 'librocblas.so.1'), user('3', 'librocblas.so.1'), fft('3')],
      [blas('4', {}, 'librocblas.so.1'), user('4', 'librocblas.so.2'), fft('4')],
    )
    expect(row.cells).toEqual([null, 'new', 'fixed', 'new'])
    expect(blamed(row)).toEqual([null, 'rocblas', 'rocsolver', 'rocsolver'])
    expect(row.sightings[1].message).toContain('needs librocblas.so.0')
    expect(row.message).toContain('needs librocblas.so.2')
    const found = async (component) => (await faultsPicture(store, of('blame', { component }))).rows.length
    expect([await found('rocblas'), await found('rocsolver'), await found('rocfft')]).toEqual([1, 1, 0])
  })

  test('each of several new sonames is blamed, also where their libraries need each other', async () => {
    const user = pack('magma', '1', 'libmagma.so.0', { needed: ['librocblas.so.0', 'librocsolver.so.0'] })
    const both = (major) => [
      blas(`${major}`, {}, `librocblas.so.${major}`),
      pack('rocsolver', `${major}`, `librocsolver.so.${major}`, { needed: [`librocblas.so.${major}`] }),
    ]
    const rows = await history('several', [...both(0), user, fft('1')], [...both(1), user, fft('2')])
    expect(rows.map(blamed)).toEqual([[null, 'rocblas,rocsolver']])
  })

  test('drift is blamed on the uploads that made it a blocker, also where its own component came with them', async () => {
    const gone = '_ZN7rocblas6legacyEv'
    const user = (version, imports) =>
      pack('rocsolver', version, 'librocsolver.so.0', { needed: ['librocblas.so.0'], imports })
    const rows = await history(
      'drifting',
      [blas('1', { exports: ['sgemm', gone] }), user('1', []), fft('1')],
      [blas('2', { exports: ['sgemm'] }), user('1', []), fft('2', { targets: ['gfx1030'] })],
      [blas('3', { exports: ['sgemm'] }), user('2', [gone]), fft('3', { targets: ['gfx1030'] })],
      [blas('3', { exports: ['sgemm'] }), user('3', []), fft('4')],
    )
    expect(Object.fromEntries(rows.map((row) => [row.check, blamed(row)]))).toMatchObject({
      'symbol-removed': [null, null, 'rocsolver', 'rocsolver'],
      'target-lost': [null, 'rocfft', '', 'rocfft'],
    })
  })

  test('a soname that returns fixes its user, though a report shows none of the imports from it', async () => {
    const reported = (name, soname, needed = []) =>
      build(name, [reportedLibrary(soname, ['run'], { needed })], { evidence: 'reported' })
    const user = reported('rocsolver', 'librocsolver.so.0', ['librocblas.so.0'])
    const days = [0, 1, 0].map((major) => [reported('rocblas', `librocblas.so.${major}`), user])
    expect((await history('returning', ...days)).map(({ cells }) => cells)).toEqual([[null, 'new', 'fixed']])
  })

  test.each(['snapshots', 'releases'])('a fault returns with its soname, over %s', async (axis) => {
    const lesser = blas('2', { exports: ['sgemm'] })
    for (const [at, each] of [blas('1'), lesser, blas('3', {}, 'librocblas.so.1'), lesser].entries())
      await put(store, `${axis}/${axis === 'releases' ? `r${at}` : 'tip'}`, [each], complete)
    expect((await statesIn(of(axis)))['symbol-removed']).toEqual([null, 'new', 'fixed', 'new'])
  })

  test('a revert fixes the breaks that it undoes, and is none itself', async () => {
    const sized = (version, size) => [blas(version, { exports: [{ name: 'table', type: 'object', size }] })]
    const rows = await history('revert', sized('1', 8), sized('2', 16), sized('3', 24), sized('4', 8))
    expect(rows.map(({ cells }) => cells)).toEqual([[null, 'new', 'new', 'fixed']])
    expect((await releaseChanges(store, { distro: 'revert', release: 'tip' })).fixed).toMatchObject([
      { id: rows[0].id },
    ])
    const marks = async () =>
      (await componentsPicture(store, of('revert'))).rows[0].cells.map((cell) => [
        cell.severity,
        cell.symbols?.broken,
        cell.isRepair,
      ])
    const broke = ['blocker', 1, false]
    expect(await marks()).toEqual([[null, undefined, false], broke, broke, [null, 0, true]])

    // Once the new size is shipped, to go back breaks its users.
    await put(store, 'revert/tip', sized('5', 16), complete)
    await ship(store, { distro: 'revert', release: 'tip' }, 'Ann')
    await put(store, 'revert/tip', sized('6', 8), complete)
    expect((await marks()).slice(3)).toEqual([[null, 0, true], broke, broke])
  })

  test('an upload has the version of the package that changed', async () => {
    const old = pack('librocblas0', '9', 'librocblas.so.0', {})
    const next = (version) => pack('librocblas1', version, 'librocblas.so.1', {})
    await history('named', [old, next('1')], [old, next('2')], [next('2')])
    const { steps } = await faultsPicture(store, of('named'))
    expect(steps.flatMap(({ uploads }) => uploads)).toMatchObject([
      { from: '1', to: '2' },
      { removed: ['librocblas0'] },
    ])
  })

  test('a fault that goes with its component is not fixed', async () => {
    await put(store, 'dropped/a', [blas('1'), fft('1', { execStack: true })], complete)
    await put(store, 'dropped/b', [blas('1')], complete)
    expect(await statesIn(of('dropped'))).toEqual({ 'exec-stack': ['open', 'gone'] })
  })

  test("a release's changes tell new from fixed and standing, and rank by whom they hit", async () => {
    const checks = async (distro, release) => {
      const changes = await releaseChanges(store, { distro, release })
      return [changes.new, changes.fixed, changes.standing].map((list) => list.map(({ check }) => check))
    }
    expect(await checks('rolling', 'tip')).toEqual([[], ['symbol-removed'], ['exec-stack']])
    const [brought] = await checks('d', 'two')
    expect(brought.filter((check) => !check.startsWith('dependency-'))).toEqual(['target-lost', 'symbol-removed'])
    expect(await checks('vague', 'whole')).toEqual([[], [], ['exec-stack']])
  })
})

test('after an upload and a restart, a reader finds every step assessed', async () => {
  const assessed = []
  const restarted = () => ({
    ...store,
    assessElsewhere: (request) => (assessed.push(request.baseline?.id), computeAssessment(store.db, request)),
  })
  for (const version of '12345678') await put(store, 'busy/tip', [blas(version)], complete)
  const { steps } = await targetsPicture(restarted(), of('busy', { last: 7 }))
  await releaseChanges(restarted(), { distro: 'busy', release: 'tip' })
  expect(assessed).toEqual([])
  await store.db.assessment.deleteMany({ where: { baselineId: steps[1].snapshot.id } })
  await targetsPicture(restarted(), of('busy', { last: 7 }))
  expect(assessed).toEqual([steps[1].snapshot.id])
})
