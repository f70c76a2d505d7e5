import { expect, onTestFinished, test, vi } from 'vitest'
import { Client } from 'pg'
import { scratchStore } from '@/test/support/database'
import { build } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { arrivalsOf } from './components'
import { readForPublication } from './reader'
import { findRelease } from './releases'
import { remembering } from './remembering'

test('a publication looks a release up once, until it is told to forget', async () => {
  const store = await scratchStore()
  onTestFinished(() => store.close())
  await put(store, 'd/r', [build('rocfft', [])])
  readForPublication(new Date())
  const { db, forget } = remembering(store.db)
  const read = async () => [(await findRelease(db, 'd', 'r')).current.id, (await arrivalsOf(db, 'rocfft')).length]
  expect(await read()).toEqual([1, 1])
  await put(store, 'd/r', [build('rocfft', [], { version: '2' })])

  const queries = vi.spyOn(Client.prototype, 'query')
  expect([await read(), queries.mock.calls.length]).toEqual([[1, 1], 0])
  forget()
  expect(await read()).toEqual([2, 2])
  expect(queries).toHaveBeenCalled()
})
