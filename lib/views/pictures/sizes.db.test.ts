import { expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { put } from '@/test/support/publishing'
import { sizedRand } from '@/test/support/sizes'
import { sizesPicture } from './sizes'

test('gives each target its size in each release, and says where none is stored', async () => {
  const store = await scratchStore()
  try {
    const builds = [
      { ...sizedRand({ gfx1030: 1 }), sizes: null },
      sizedRand({ gfx1030: 20 }),
      sizedRand({ gfx1030: 20, gfx1100: 30 }),
    ]
    for (const [at, build] of builds.entries()) await put(store, `d/r${at}`, [build], { complete: true })
    const { rows, totals } = await sizesPicture(store, { distro: 'd', last: 40 })
    expect(
      rows.map(({ processor, cells }) => [processor, ...cells.map((cell) => cell && cell.installedBytes)]),
    ).toEqual([
      ['gfx1030', null, 20e6, 20e6],
      ['gfx1100', null, 0, 30e6],
    ])
    expect(totals).toMatchObject([
      { unsized: ['librocrand1'], partial: true },
      { installedBytes: 25e6, partial: false, growth: [] },
      { installedBytes: 55e6, sharedBytes: 5e6, downloadBytes: 13.75e6, growth: [{ component: 'rocrand' }] },
    ])
    expect((await sizesPicture(store, { distro: 'd', last: 40, component: 'rocfft' })).rows).toEqual([])
  } finally {
    await store.close()
  }
})
