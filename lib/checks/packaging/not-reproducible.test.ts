import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { findings, release } from '@/test/support/facts'

const differing = (id, difference) => ({ id, difference, causes: [], added: [], removed: [], lines: [] })
const rebuilt = (...targets) => {
  const rebuilds = [
    {
      library: 'librocfft.so.0.1',
      component: 'rocfft',
      evidence: 'reported',
      partial: false,
      host: null,
      unchecked: [],
      targets,
    },
  ]
  return findings('not-reproducible', release([], {}, { rebuilds }))
}

test('tells order from content, and is silent on an equal rebuild', () => {
  expect(rebuilt(differing('gfx900', 'order-only'), differing('gfx906', 'content'))).toMatchObject([
    { severity: 'warning', targets: ['gfx900', 'gfx906'], details: ['gfx900: order-only', 'gfx906: content'] },
  ])
  expect(rebuilt()).toEqual([])
})

test('gives the remedy that fits each cause', () => {
  const causes = ['symbol-order', 'hip-cuid', 'build-path', 'timestamp', 'unexplained']
  expect(
    remedies(...causes.map((cause) => rebuilt({ ...differing('gfx900', 'content'), causes: ['unexplained', cause] }))),
  ).toEqual({
    'symbol-order': 'Build librocfft.so.0.1 with a compiler that emits device symbols in a fixed order.',
    'hip-cuid': 'Build librocfft.so.0.1 with `-fuse-cuid=hash`.',
    'build-path': 'Build librocfft.so.0.1 with `-ffile-prefix-map`.',
    timestamp: 'Build librocfft.so.0.1 with `SOURCE_DATE_EPOCH` set.',
    unexplained: 'Compare the two builds of librocfft.so.0.1 with diffoscope.',
  })
})
