import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { findings, library } from '@/test/support/facts'

const chain = (llvm) => [
  library('libamdhip64.so.6'),
  library('libamd_comgr.so.2', { needed: ['libLLVM-17.so.1'] }),
  library('libMIOpen.so.1', { needed: ['libamdhip64.so.6', llvm] }),
  library('libmigraphx.so.2', { needed: ['libMIOpen.so.1'] }),
]

test('follows HIP to comgr, and names only the library in which two LLVMs meet', () => {
  expect(findings('mixed-versions', chain('libLLVM.so.18.1'))).toMatchObject([
    { library: 'libMIOpen.so.1', items: ['libLLVM-17.so.1', 'libLLVM.so.18.1'] },
  ])
  expect(findings('mixed-versions', chain('libLLVM-17.so.1'))).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('mixed-versions', chain('libLLVM.so.18.1')))).toEqual({
    mixed: 'Build libMIOpen.so.1 and the libraries that it loads against one version of libLLVM.',
  })
})
