import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { readDebugSections } from './sections'

const scratch = scratchSpace()
afterAll(scratch.remove)

test.each(['zlib', 'zlib-gnu', 'zstd'])(
  'sections that are compressed with %s read as the plain ones',
  async (method) => {
    const source = Array.from({ length: 100 }, (_, at) => `struct s${at} { int field${at}; } v${at};`).join('\n')
    const cwd = scratch.folder({ 'a.c': source })
    execFileSync('gcc', ['-g', '-shared', '-fPIC', 'a.c', '-o', 'plain'], { cwd })
    execFileSync('objcopy', [`--compress-debug-sections=${method}`, 'plain', 'packed'], { cwd })
    const plain = await readDebugSections(join(cwd, 'plain'))
    expect(plain.info.length).toBeGreaterThan(1000)
    expect(await readDebugSections(join(cwd, 'packed'))).toEqual(plain)
  },
)
