import { expect, it } from 'vitest'
import { Reader } from '../bytes/reader'
import type { Elf } from './elf'
import { runtimeFactsOf } from './runtime-marks'

const LOADER_FALLBACK = ['0269', '029c']
const ROCR_FALLBACK = '\0\0\0\0\x02\0\0\0\x06\0\0\0\x09\0\0\0\x0c\0\0\0'

function factsOf(soname: string, { strings = [] as string[], code = [] as string[] }) {
  const [rodata = '', text = ''] = [strings, code].map((each) => `${each.join('\0')}\0`)
  const sections = [
    { name: '.rodata', type: 1, offset: 0, size: rodata.length },
    { name: '.text', type: 1, offset: rodata.length, size: text.length },
  ]
  return runtimeFactsOf(soname, { file: Reader.ofBuffer(Buffer.from(rodata + text, 'latin1')), sections } as Elf)
    .runtime
}

it('reads the GPUs that HIP names, and its marks', () => {
  const strings = ['gfx1030', 'gfx90a:xnack+', 'gfx11-generic', 'gfx10304', 'HIP can only support a single ISA']
  expect(factsOf('libamdhip64.so.5', { strings, code: LOADER_FALLBACK })).toEqual({
    targets: ['gfx90a', 'gfx1030', 'gfx11-generic'],
    marks: ['fallback', 'single-isa'],
  })
})

it('takes half a mark for none', () => {
  expect(factsOf('libamd_comgr.so.2', { code: ['0269'] })).toEqual({ targets: [], marks: [] })
})

it('reads the marks of ROCr and rocBLAS', () => {
  const strings = [ROCR_FALLBACK, 'HSA_OVERRIDE_GFX_VERSION_%d', 'Agent uses a deprecated doorbell type']
  expect(factsOf('libhsa-runtime64.so.1', { strings })?.marks).toEqual([
    'fallback',
    'override-per-node',
    'refuses-old-doorbells',
  ])
  const names = ['gfx1030', 'gfx1010']
  expect(factsOf('librocblas.so.0', { code: names })?.marks).toEqual(['fallback'])
  expect(factsOf('librocblas.so.0', { strings: names })?.marks).toEqual([])
})

it('leaves other libraries alone', () => {
  expect(factsOf('libother.so.1', { strings: ['gfx1030'], code: LOADER_FALLBACK })).toBeUndefined()
})
