import { expect, test } from 'vitest'
import { remedies, unchecked } from '@/test/support/checks'
import { build, program, release } from '@/test/support/facts'
import { assessed, judged, kpackHost, kpackOf } from '@/test/support/kernel-data'

test("blocks a kpack outside the search path, and one that holds only another binary's code", async () => {
  const astray = [kpackHost(), kpackOf('gfx906'), kpackOf('gfx1010', undefined, 'usr/lib/.kpack')]
  expect(await judged(astray)).toEqual(['kpack-unreachable blocker gfx1010'])
  expect(await judged(astray, { complete: false })).toEqual(['unchecked kpacks'])
  expect(await judged([kpackHost(), kpackOf('gfx906', undefined, undefined, 'other')])).toEqual([
    'kpack-unreachable blocker gfx906',
  ])
  expect(await judged([kpackHost(3, '../.kpack/fft.kpm'), kpackOf('gfx906')])).toEqual(['unchecked kpacks'])
  expect(await judged([kpackHost()])).toEqual([])
})

test('gives the remedy that fits each cause', async () => {
  const found = async (pack) =>
    (await assessed([kpackHost(), pack])).findings.filter(({ check }) => check === 'kpack-unreachable')
  expect(
    remedies(
      await found(kpackOf('gfx906', undefined, 'usr/lib/.kpack')),
      await found(kpackOf('gfx906', undefined, undefined, 'other')),
    ),
  ).toEqual({
    misplaced: 'Install the kpacks on the search path of librocfft.so.0, which starts from its own folder.',
    foreign: 'Ship the kpacks from the same build as librocfft.so.0.',
  })
})

test('lists a program whose kpacks the release lacks', () => {
  const tool = program('usr/bin/bench', { kpack: { kernelName: 'bench', searchPaths: ['../.kpack/all.kpack'] } })
  expect(unchecked(release([build('rocfft', [tool])]), 'gpu-code')).toEqual(['bench'])
})
