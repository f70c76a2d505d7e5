import { spawnSync } from 'node:child_process'
import { lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { padded, tarHeader } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { ociLayout } from '@/test/fixtures/images'
import { seeded } from '@/test/support/random-packages'
import { readFolder } from './layouts'

const scratch = scratchSpace()
afterAll(scratch.remove)

const name = fc.constantFrom('a', 'b', 'c')
const steps = (minLength: number, maxLength: number) => fc.array(name, { minLength, maxLength })
const path = steps(1, 3).map((each) => each.join('/'))
const target = fc.tuple(fc.constantFrom('', '', '/', '../'), path).map((parts) => parts.join(''))
const whiteout = fc
  .tuple(steps(0, 2), fc.oneof(name, name, fc.constant('.wh..opq')))
  .map(([folder, hidden]) => [...folder, `.wh.${hidden}`].join('/'))

/** A file is known by its size. Files and hard links have names of their own too, so that fewer get in a folder's way. */
const leaf = fc.tuple(steps(0, 2), fc.constantFrom('f', 'f', 'g', 'g', 'a')).map((parts) => parts.flat().join('/'))
const entry = fc.oneof(
  { weight: 5, arbitrary: fc.record({ type: fc.constant('0'), path: leaf, size: fc.integer({ min: 1, max: 999 }) }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('5'), path }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('2'), path, target }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('1'), path: leaf }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constant('0'), path: whiteout }) },
)

function layerOf(entries: { type: string; path: string; size?: number; target?: string }[]): Buffer {
  const blocks = entries.flatMap(({ type, path, size = 0, target = '' }, at) => {
    const twin = entries.slice(0, at).findLast((each) => each.size && each.path !== path)?.path
    if (type === '1') return twin ? [tarHeader(path, 0, type, twin)] : []
    return [tarHeader(path, size, type, target, 0o755), padded(Buffer.alloc(size, 'x'), 512)]
  })
  return Buffer.concat([...blocks, Buffer.alloc(1024)])
}

function listing(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder))
    .sort()
    .flatMap((each) => {
      const path = join(folder, each)
      const status = lstatSync(join(root, path))
      if (status.isDirectory()) return [`${path}/`, ...listing(root, path)]
      return status.isFile() ? `${path} ${status.size}` : `${path} -> ${readlinkSync(join(root, path))}`
    })
}

const lacksUmoci = process.env.CI !== 'true' && Boolean(spawnSync('umoci', ['--version']).error)

test.skipIf(lacksUmoci)('layers add up as they do for umoci', { timeout: 600_000 }, async () => {
  const layers = fc.array(fc.array(entry, { minLength: 2, maxLength: 8, size: 'max' }), { minLength: 2, maxLength: 4 })
  await fc.assert(
    fc.asyncProperty(layers, async (given) => {
      const layout = scratch.folder(ociLayout({ layers: given.map(layerOf) }))
      const root = join(layout, '..', 'root')
      // It refuses a layer that writes below a file, links to nothing or walks a loop.
      fc.pre(spawnSync('umoci', ['raw', 'unpack', '--rootless', '--image', layout, root]).status === 0)
      const { tree } = await readFolder(layout, () => undefined)
      const found = tree.entries().map(([path, node]) => {
        if (node.kind === 'file') return `${path} ${node.file.size}`
        return node.kind === 'link' ? `${path} -> ${node.target}` : `${path}/`
      })
      expect(found).toEqual(listing(root))
      rmSync(join(layout, '..'), { recursive: true })
    }),
    seeded(40),
  )
})
