import { execFileSync, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import fc from 'fast-check'
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '@/lib/errors'
import { scratchSpace } from '@/test/fixtures/files'
import { seeded } from '@/test/support/random-packages'
import { Reader } from '../bytes/reader'
import { ZstdSession } from './zstd-session'

const scratch = scratchSpace()
afterAll(scratch.remove)
afterEach(() => vi.unstubAllEnvs())

const ZSTD = execFileSync('sh', ['-c', 'command -v zstd'], { encoding: 'utf8' }).trim()
const contentOf = (size) => Buffer.alloc(size, Array.from({ length: 500 }, (_, at) => (at * size) % 977).join())
const packed = (input, ...flags) => execFileSync(ZSTD, ['-c', `--stream-size=${input.length}`, ...flags], { input })

function unpacker() {
  const session = new ZstdSession()
  onTestFinished(() => session.close())
  return (frame, size) => buffer(session.unpack(Reader.ofBuffer(frame), size, 'the frame'))
}

/** Gives how often it was started. */
function wrapZstd(command) {
  const folder = scratch.folder({ zstd: `#!/bin/sh\necho >> "$0.starts"\n${command}\n` })
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`)
  return () => readFileSync(`${folder}/zstd.starts`).length
}

test('frames of any size share one process', async () => {
  const starts = wrapZstd(`exec ${ZSTD} "$@"`)
  // However slow the machine, the session must not lose patience.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const unpack = unpacker()
  for (const plain of [...[1, 0, 4_096, 131_072, 20_000_000, 77].map(contentOf), randomBytes(600_000)])
    expect((await unpack(packed(plain), plain.length)).equals(plain)).toBe(true)
  expect(starts()).toBe(1)
})

test('a zstd that says nothing until its input ends gives the same', async () => {
  const starts = wrapZstd(`cat > "$0.input"; exec ${ZSTD} "$@" < "$0.input"`)
  const unpack = unpacker()
  for (const plain of [300, 5].map(contentOf)) expect(await unpack(packed(plain), plain.length)).toEqual(plain)
  expect(starts()).toBe(2)
})

test('several frames, and a frame of no stated size, are read too', async () => {
  const unpack = unpacker()
  const plain = contentOf(900)
  const halves = Buffer.concat([packed(plain.subarray(0, 400)), packed(plain.subarray(400))])
  for (const frames of [halves, packed(plain, '--no-content-size')]) expect(await unpack(frames, 900)).toEqual(plain)
})

test('a frame that holds less than it states is refused, though it ends in a block that zstd does not count', async () => {
  const frame = Buffer.from('28b52ffd' + '8038' + '40420f00' + '080000' + '61' + '010000', 'hex')
  await expect(unpacker()(frame, 1_000_000)).rejects.toThrow(InputError)
})

test('a damaged frame gives what zstd alone makes of it, and the next is unharmed', async () => {
  const unpack = unpacker()
  const plain = contentOf(200_000)
  const frames = [packed(plain), packed(plain, '--no-check')]
  const outcomes = new Set()
  const damage = fc.record({ frame: fc.constantFrom(...frames), at: fc.nat(), bit: fc.nat(9) })
  const property = fc.asyncProperty(damage, async ({ frame, at, bit }) => {
    const place = at % frame.length
    const input = bit === 9 ? frame.subarray(0, place) : Buffer.from(frame)
    if (bit < 8) input[place] ^= 1 << bit
    const { status, stdout } = spawnSync(ZSTD, ['-dc'], { input })
    const isWhole = status === 0 && stdout.length === plain.length
    const ours = await unpack(input, plain.length).catch((error) => (error instanceof InputError ? null : error))
    expect(isWhole ? stdout.equals(ours) : ours?.length !== plain.length && !(ours instanceof Error)).toBe(true)
    expect((await unpack(frame, plain.length)).equals(plain)).toBe(true)
    outcomes.add(isWhole)
  })
  await fc.assert(property, seeded(60))
  expect(outcomes.size).toBe(2)
})
