import { expect, test } from 'vitest'
import { at, BLAS, partial } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const blas = (folder, more = {}, name = BLAS) => packed('rocblas', { binaries: [at(folder, name)], ...more })
const conf = (folder) => ({ files: { 'etc/ld.so.conf.d/rocm.conf': `/${folder}\n` } })
const moved = (after, before) =>
  findings('library-moved', after, before).map(({ severity, kind }) => `${severity} ${kind}`)

test('blocks a library that moves off the path, in a partial release too', async () => {
  const before = [await blas('usr/lib')]
  const after = [await blas('usr/lib/rocblas')]
  expect([moved(after, before), moved(partial(after), before)]).toEqual([['blocker moved'], ['blocker moved']])
  expect(moved(before, after)).toEqual([])
})

test("blocks when another package's ld.so.conf entry goes, and only warns if that package is unseen", async () => {
  const library = await blas('opt/rocm/lib')
  const before = [library, await packed('rocm-core', conf('opt/rocm/lib'))]
  expect(moved([library, await packed('rocm-core')], before)).toEqual(['blocker unlisted'])
  expect(moved(partial([library]), before)).toEqual(['warning unconfirmed'])
})

test('only warns where a script or an unseen dependency may list the folder', async () => {
  const before = [await blas('usr/lib')]
  const postinst = 'echo $(prefix)/lib > /etc/ld.so.conf.d/rocm.conf'
  expect(moved([await blas('opt/rocm/lib', { postinst })], before)).toEqual(['warning unconfirmed'])
  const depending = await blas('opt/rocm/lib', { fields: { Depends: 'rocm-core' } })
  expect(moved(partial([depending]), before)).toEqual(['warning unconfirmed'])
})

test('is quiet where the loader still finds it, or never did', async () => {
  const link = { files: { [`usr/lib/${BLAS}`]: { symlink: `rocblas/${BLAS}` } } }
  const old = 'opt/rocm-6.4.0/lib'
  const next = 'opt/rocm-6.4.1/lib'
  for (const [before, after] of [
    [blas('usr/lib'), blas('usr/lib/x86_64-linux-gnu')],
    [blas('usr/lib'), blas('usr/lib/rocblas', conf('usr/lib/rocblas'))],
    [blas('usr/lib'), blas('usr/lib/rocblas', link)],
    [blas(old, conf(old)), blas(next, conf(next))],
    [blas(old), blas(next)],
    [blas('usr/lib', {}, 'libplugin.so'), blas('usr/lib/rocblas', {}, 'libplugin.so')],
    [blas('usr/lib'), blas('lib', { format: 'conda' })],
    [blas('lib', { format: 'tarball' }), blas('rocm-6.4.1/lib', { format: 'tarball' })],
    [blas('sdk/lib', { format: 'wheel' }), blas('sdk_core/lib', { format: 'wheel' })],
  ])
    expect(moved([await after], [await before])).toEqual([])
})
