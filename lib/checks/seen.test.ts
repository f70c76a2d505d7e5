import { expect, test } from 'vitest'
import { build, code, findings, library, program, tensile } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { covers, growth } from '../verdict/extent'
import { unseen } from './seen'

const BLAS = 'librocblas.so.4'
const blas = (more) => library(BLAS, more)
const kernel = (more) => [blas({ targets: [code('gfx900', [{ name: 'k', ...more }])] })]
const table = (size) => [blas({ exports: [{ name: 'table', type: 'object', size }] })]
const withSide = (own, side) => [
  build('rocblas', [blas({ targets: own })], { sideCode: [{ ...tensile(side), component: 'rocblas' }] }),
]
const BOTH = ['gfx900', 'gfx906']
const bundled = (count) => [
  blas({
    targets: BOTH,
    bundles: [
      { targets: BOTH, count: 5 },
      { targets: ['gfx900'], count },
    ],
  }),
]
const needing = (other) => [blas({ targets: BOTH, needed: [other] }), library(other, { targets: ['gfx900'] })]
const exporting = (other) => [blas({ exports: ['init'] }), library(other, { exports: ['init'] })]
const files = { 'usr/share/data': 'text' }
const clashing = (other) => Promise.all(['rocblas', other].map((name) => packed(name, { files })))
const accepting = async (floor) => [
  await packed('rocblas', {
    fields: { Depends: `libc6 (>= ${floor})` },
    binaries: [blas({ imports: ['f@GLIBC_2.38'] })],
  }),
]
const linking = async (symlink) => [await packed('rocblas', { files: { 'usr/lib/librocblas.so': { symlink } } })]
const naming = async (name) => [
  await packed('rocblas', { files: { [`usr/bin/${name}`]: '#!/build/venv/bin/python\n' } }),
]
const application = (name) => [
  library('libamdhip64.so.6'),
  build('blender', [program(`usr/bin/${name}`, { needed: ['libamdhip64.so.5'] })]),
]

// Waivers in people's files hold these lines, so the second column must stay as it is.
test.each([
  [
    'object-size-changed',
    ['table: size 16 -> 24'],
    table(24),
    table(64),
    table(16),
    'another size of table (16 -> 64)',
  ],
  [
    'kernel-abi-changed',
    ['k: arguments 7a45a44981bd'],
    kernel({ layout: '0:4:by_value' }),
    kernel({ layout: '0:2:by_value' }),
    kernel({}),
    'other arguments of k',
  ],
  [
    'kernel-regressed',
    ['k: pressure scratch <=0', 'k: pressure spills <=9'],
    kernel({ spills: 9 }),
    kernel({ spills: 10 }),
    kernel({}),
    'more spills or scratch memory in k',
  ],
  [
    'target-lost',
    ['gfx906: lacks own-code'],
    withSide(['gfx900'], BOTH),
    withSide(['gfx900'], ['gfx900']),
    withSide(BOTH, BOTH),
    'the lack of all code for gfx906',
  ],
  [
    'target-partial',
    ['gfx906: lacks bundles <=1'],
    bundled(1),
    bundled(2),
    undefined,
    'another gap for gfx906 (bundles <=2)',
  ],
  [
    'target-chain-gap',
    ['gfx906: through librocfft'],
    needing('librocfft.so.0'),
    needing('librocrand.so.1'),
    undefined,
    'the lack of gfx906 in librocrand',
  ],
  [
    'duplicate-export',
    ['init: shared librocfft'],
    exporting('librocfft.so.0'),
    exporting('librocrand.so.1'),
    undefined,
    'another clash over init (librocrand)',
  ],
  [
    'file-conflict',
    ['usr/share/data: shared rocblas, rocfft'],
    clashing('rocfft'),
    clashing('rocsolver'),
    undefined,
    'another clash over usr/share/data (rocblas, rocsolver)',
  ],
  [
    'runtime-too-new',
    ['glibc: accepts >=2.34'],
    accepting('2.34'),
    accepting('2.4'),
    undefined,
    'an older glibc (>=2.4)',
  ],
  [
    'dangling-link',
    ['usr/lib/librocblas.so: target librocblas.so.*'],
    linking('librocblas.so.4.1'),
    linking('/build/out.so'),
    undefined,
    'another target of usr/lib/librocblas.so (/build/out.so)',
  ],
  [
    'broken-path',
    ['/build/venv/bin/python: named rocblas-a'],
    naming('rocblas-a'),
    naming('rocblas-b'),
    undefined,
    'the use of /build/venv/bin/python in rocblas-b',
  ],
  [
    'dependency-unresolved',
    ['demo: program'],
    application('demo'),
    application('render'),
    undefined,
    'the same fault in the program render',
  ],
])('%s tells two breaks of the same names apart', async (check, lines, first, second, baseline, words) => {
  const [a] = findings(check, await first, baseline)
  const [b] = findings(check, await second, baseline)
  expect([b.id, a.seen]).toEqual([a.id, lines])
  expect([covers(a, a), covers(a, b), growth(a, b)]).toEqual([true, false, [words]])
})

test('a clash that moves to another package is new, and one that stays is carried over', async () => {
  const statusWith = async (other) =>
    findings('file-conflict', await clashing(other), await clashing('rocfft'))[0].status
  expect([await statusWith('rocfft'), await statusWith('rocsolver')]).toEqual(['carried', 'new'])
})

test('a partial fix is no other break', () => {
  const known = ['gfx900: lacks all', 'gfx906: lacks bundles <=10', 'glibc: accepts >=2.4']
  expect(unseen(known, ['gfx900: lacks own-code', 'gfx906: lacks bundles <=9', 'glibc: accepts >=2.34'])).toEqual([])
  const worse = ['gfx906: lacks all', 'gfx906: lacks bundles <=11', 'gfx908: lacks bundles <=1', 'glibc: accepts >=2.3']
  expect(unseen(known, worse)).toEqual(worse)
})
