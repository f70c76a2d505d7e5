import { expect, test } from 'vitest'
import { BLAS, remedies } from '@/test/support/checks'
import { findings, program } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const binaries = [program('usr/bin/rocminfo')]
const files = { 'usr/bin/rocminfo': 'of mode 644' }
const found = async (options) => findings('not-executable', [await packed('rocminfo', { binaries, ...options })])

test('fires for a program of mode 644, unless a script may change that', async () => {
  expect(await found({ files })).toMatchObject([{ items: ['usr/bin/rocminfo'] }])
  expect(await found({})).toEqual([])
  expect(await found({ files, postinst: 'chmod +x /usr/bin/rocminfo\n' })).toEqual([])
})

test("in an environment, only ROCm's own programs and links count", async () => {
  const faulty = async (more) => {
    const files = {
      'bin/ksu': 'of mode 644',
      'bin/hipconfig': 'of mode 644',
      'lib/libkrb5.so': { symlink: 'libkrb5.so.3' },
      'lib/librocblas.so': { symlink: BLAS },
      ...more,
    }
    const binaries = [program('bin/ksu'), program('bin/hipconfig')]
    const builds = [await packed('folder', { format: 'folder', files, binaries })]
    return ['not-executable', 'dangling-link'].flatMap((check) => findings(check, builds).flatMap(({ items }) => items))
  }
  expect(await faulty({ 'conda-meta/history': 'text' })).toEqual(['bin/hipconfig', 'lib/librocblas.so'])
  expect(await faulty({})).toHaveLength(4)
})

test('says what to do', async () => {
  expect(remedies(await found({ files }))).toEqual({
    'no-execute-bit': 'Install usr/bin/rocminfo with mode 755, as `install(PROGRAMS …)` does in CMake.',
  })
})
