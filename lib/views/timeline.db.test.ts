import { expect, onTestFinished, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { build, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { findName } from '../db/search'
import { updateSearchIndex } from '../db/search-index'
import { timelineOf } from './timeline'

test('only a release whose own library awaits the index is unknown', async () => {
  const store = await scratchStore()
  onTestFinished(() => store.close())
  const rocblas = (...exports: string[]) =>
    build('rocblas', [library('librocblas.so.1', { exports })], { version: exports.join() })
  const presence = async () => {
    const { releases } = await timelineOf(store, (await findName(store.db, 'gemm'))!, null)
    return releases.map((each) => each.presence)
  }
  await put(store, 'd/one', [rocblas('gemm', 'axpy')])
  await put(store, 'd/two', [rocblas('axpy')])
  await updateSearchIndex(store.db)
  await put(store, 'd/three', [rocblas('gemm', 'scal')])
  expect(await presence()).toEqual(['present', 'absent', 'unknown'])
  await updateSearchIndex(store.db)
  expect(await presence()).toEqual(['present', 'absent', 'present'])
})
