import { afterEach, beforeEach, expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { assessmentKey, SPARE_ASSESSMENTS } from '../db/assessments'
import { select } from '../db/selection'
import { NotFoundError } from '../errors'
import { computeAssessment, driftFor, findingsFor } from './assess'
import { removeRelease } from './remove'

let store
beforeEach(async () => {
  store = await scratchStore()
  await put(store, 'd/old', [library('libdemo.so.1', { exports: ['kept', 'gone'] })])
  await put(store, 'd/new', [library('libdemo.so.1', { exports: ['kept'] })])
})
afterEach(() => store.close())

const selection = (release, baseline?) => select(store.db, { distro: 'd', release, baseline })
const keys = async () => (await store.db.assessment.findMany({ orderBy: { id: 'asc' } })).map(({ key }) => key)

test('the oldest assessments go, except those that current verdicts rest on', async () => {
  const current = await keys()
  const [first, last] = await Promise.all([selection('new', '@none'), selection('old', 'new')])
  await findingsFor(store, first)
  const others = Array.from({ length: SPARE_ASSESSMENTS - 1 }, (_, at) => `other ${at}`)
  const row = { snapshotId: first.snapshot.id, findings: new Uint8Array() }
  await store.db.assessment.createMany({ data: others.map((key) => ({ ...row, key })) })
  await computeAssessment(store.db, first)
  expect(await keys()).toEqual([...current, assessmentKey(first), ...others])
  await driftFor(store, last)
  expect(await keys()).toEqual([...current, ...others, assessmentKey(last)])
})

test('a reader gets its answer even if the row is evicted at once', async () => {
  let runs = 0
  const assessElsewhere = (request) => {
    if (++runs > 1) throw new Error('It was worked out again')
    return computeAssessment(store.db, request).finally(() => store.db.assessment.deleteMany())
  }
  await store.db.assessment.deleteMany()
  const { findings } = await findingsFor({ ...store, assessElsewhere }, await selection('new'))
  expect(findings).toMatchObject([{ check: 'symbol-removed' }])
})

test('a snapshot that is removed while it is judged is not found', async () => {
  const request = await selection('old', 'new')
  const db = new Proxy(store.db, {
    get: (target, name) =>
      name === '$transaction'
        ? (work) => removeRelease(store, 'd', 'new').then(() => target.$transaction(work))
        : target[name],
  })
  await expect(computeAssessment(db, request)).rejects.toThrow(NotFoundError)
})
