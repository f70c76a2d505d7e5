import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { seeded } from '@/test/support/random-packages'
import { Reader } from '../bytes/reader'
import { readElf } from './elf'
import { Instructions } from './x86'

const STRETCH = 2 ** 15

// The C library has every generation of vector code, much of it written by hand.
test.runIf(process.arch === 'x64' && process.platform === 'linux')('steps through code as objdump does', () => {
  const paths = ['libc.so.6', 'libm.so.6', 'libmvec.so.1'].map((name) =>
    String(execFileSync('gcc', [`-print-file-name=${name}`])).trim(),
  )
  const sorts = new Set<string>()
  const agrees = fc.property(fc.constantFrom(...paths), fc.noBias(fc.nat()), (path, place) => {
    const file = readFileSync(path)
    const { address, size } = readElf(Reader.ofBuffer(file)).sections.find(({ name }) => name === '.text')!
    const start = address + (place % (size - STRETCH))
    const range = [`--start-address=${start}`, `--stop-address=${start + STRETCH}`]
    const listing = String(execFileSync('objdump', ['-d', '--insn-width=16', ...range, path]))
    const wrong = [...listing.matchAll(/^ *\w+:\t([\da-f ]+)\t(.*)$/gm)].slice(32, -8).filter(([, hex, text]) => {
      // objdump can stay out of step for long in a loop of vector code.
      if (text!.includes('(bad)')) return false
      // objdump joins FWAIT to the instruction that follows it.
      const bytes = Buffer.from(hex!.replace(/^9b (?=\w)/, '').replaceAll(' ', ''), 'hex')
      const instructions = new Instructions(bytes)
      const sort = instructions.next()
      sorts.add(sort)
      const isWide = /%zmm|%[xy]mm(1[6-9]|[23]\d)/.test(text!)
      const isAvx = sort === 'avx' || sort === 'avx-512'
      return (
        instructions.position !== bytes.length ||
        (isWide && sort !== 'avx-512') ||
        (/%.mm/.test(text!) && isAvx !== /\bv/.test(text!))
      )
    })
    expect(wrong.map(([line]) => line)).toEqual([])
  })
  fc.assert(agrees, seeded(25))
  expect([...sorts]).toEqual(expect.arrayContaining(['plain', 'sse', 'avx', 'avx-512']))
})
