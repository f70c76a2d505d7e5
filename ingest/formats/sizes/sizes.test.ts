import { execFileSync } from 'node:child_process'
import { createCipheriv, hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { sum } from '@/lib/collections'
import { sizeReport } from '@/lib/output/sizes'
import { tar, zip } from '@/test/fixtures/archives'
import { bareCodeObject, bundle, compressedBundle } from '@/test/fixtures/bundles'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { kpack } from '@/test/fixtures/kpack'
import { condaPackage } from '@/test/fixtures/packages'

const scratch = scratchSpace()
afterAll(scratch.remove)

const SEED = Number(process.env.PROPERTY_SEED ?? 1)
const RUNS = Number(process.env.PROPERTY_RUNS ?? 6)
const NUMBERS = { gfx906: 0x2f, gfx90a: 0x3f, gfx1030: 0x36, gfx1100: 0x41, gfx1101: 0x46 }
const HOST = 'host-x86_64-unknown-linux-gnu-'
const ID = 'hipv4-amdgcn-amd-amdhsa--'

const noise = (seed: number, length: number) =>
  createCipheriv('aes-128-ctr', Buffer.from(String(seed).padStart(16)), Buffer.alloc(16)).update(Buffer.alloc(length))
const code = (target: string, body: Buffer) => bareCodeObject(5, NUMBERS[target.split(':')[0]!], 99, body)
const bundleOf = (objects: Record<string, Buffer>) =>
  bundle(Object.fromEntries(Object.entries(objects).map(([target, bytes]) => [ID + target, bytes])))
const sizesOf = async (path: string) => sizeReport(await scanPaths([path]))
const sizesOfFile = (name: string, bytes: Buffer) => sizesOf(`${scratch.folder({ [name]: bytes })}/${name}`)
const installed = ({ targets }) => Object.fromEntries(targets.map((each) => [each.processor, each.installedBytes]))

const rocrand = hipLibrary({
  soname: 'librocrand.so.1',
  targets: ['gfx90a:xnack-', 'gfx1030', 'gfx1100'],
  exports: ['rocrand_generate'],
  needed: ['libamdhip64.so.6'],
  codeObjectVersion: 5,
})

test("a target's bytes are what clang-offload-bundler takes out", async () => {
  const bundler = (cwd: string, targets: string[], ...args: string[]) =>
    execFileSync(
      'clang-offload-bundler-22',
      ['--type=o', `--targets=${[HOST, ...targets.map((each) => ID + each)]}`, ...args],
      {
        cwd,
      },
    )
  for (let seed = SEED; seed < SEED + RUNS; seed++) {
    const dice = noise(seed, 16)
    const targets = ['gfx90a:xnack+', 'gfx90a:xnack-', 'gfx906', 'gfx1100', 'gfx1101'].filter(
      (_, at) => at === 3 || dice[at]! % 3,
    )
    const objects = targets.map((target, at) => code(target, noise(seed * 9 + at, 20_000 + 400 * dice[8 + at]!)))
    const cwd = scratch.folder(Object.fromEntries(objects.map((bytes, at) => [at, bytes])))
    const pack = (kept: string[], ...flags: string[]) => {
      bundler(
        cwd,
        kept,
        ...flags,
        '--output=a.hsaco',
        '--input=/dev/null',
        ...kept.map((each) => `--input=${targets.indexOf(each)}`),
      )
      return readFileSync(`${cwd}/a.hsaco`)
    }
    const plain = await sizesOfFile('a.hsaco', pack(targets))
    bundler(
      cwd,
      targets,
      '--unbundle',
      '--input=a.hsaco',
      '--output=host',
      ...targets.map((each) => `--output=${each}`),
    )
    const packed = pack(targets, '--compress')
    const shares = await sizesOfFile('a.hsaco', packed)
    expect(sum(shares.targets, (each) => each.installedBytes) + shares.sharedBytes).toBe(packed.length)
    if (plain.targets.length === 1) continue
    for (const { processor, installedBytes, estimatedBytes } of plain.targets) {
      const own = targets.filter((each) => each.startsWith(processor))
      expect([installedBytes, estimatedBytes], `seed ${seed}`).toEqual([
        sum(own, (each) => statSync(`${cwd}/${each}`).size),
        0,
      ])
      const saved =
        packed.length -
        pack(
          targets.filter((each) => !own.includes(each)),
          '--compress',
        ).length
      const share = shares.targets.find((each) => each.processor === processor)!
      expect(share.estimatedBytes).toBe(share.installedBytes)
      expect(share.installedBytes / saved, `seed ${seed}`).toBeCloseTo(1, 1)
    }
  }
}, 600_000)

const packedCode = compressedBundle(bundleOf({ gfx1100: code('gfx1100', Buffer.alloc(9000)) }), 2, 'zlib')
const files = {
  'lib/librocrand.so.1': rocrand,
  'lib/rocblas/library/TensileLibrary_Type_SS_gfx1100.co': packedCode,
  'lib/rocblas/library/TensileLibrary_Type_SS_gfx1100.dat': Buffer.alloc(700),
  'lib/rocblas/library/TensileLibrary_Type_SS_fallback.dat': Buffer.alloc(300),
  'share/miopen/db/gfx90a68.HIP.fdb.txt': Buffer.alloc(50),
  'share/miopen/db/gfx1030_36.db': Buffer.alloc(60),
  'share/notes-on-gfx906.txt': Buffer.alloc(5000, 'a'),
}
const METADATA = 'Name: a\nVersion: 1\nSummary: é\n'
const whole = sum(Object.values(files), ({ length }) => length)

test.each([
  ['a.deb', debPackage({ name: 'a', version: '1', files }), 0],
  ['a.conda', condaPackage({ name: 'a', version: '1', files }), 0],
  ['a.whl', zip({ ...files, 'a-1.dist-info/METADATA': METADATA }), Buffer.byteLength(METADATA)],
  ['a.tar.gz', tar({ ...files, '.hidden': 'four', twin: { hardLink: 'lib/librocrand.so.1' } }, 'gzip'), 4],
  ['a folder', null, 0],
])('the bytes of %s add up', async (name, bytes, more) => {
  const report = await (bytes ? sizesOfFile(name, bytes) : sizesOf(scratch.folder(files)))
  const inside = installed(await sizesOfFile('librocrand.so.1', rocrand))
  expect(installed(report)).toEqual({
    gfx90a: inside.gfx90a + 50,
    gfx1030: inside.gfx1030 + 60,
    gfx1100: inside.gfx1100 + packedCode.length + 700,
  })
  expect(sum(report.targets, (each) => each.installedBytes) + report.sharedBytes).toBe(whole + more)
  expect(sum(report.targets, (each) => each.downloadBytes) + report.sharedDownloadBytes).toBe(bytes?.length ?? whole)
  expect(report.sharedDownloadBytes).toBeGreaterThan(0)
  expect(sum(report.targets, (each) => each.estimatedBytes)).toBe(0)
})

test.each([
  ['a.tar.gz', (held) => tar(held, 'gzip')],
  ['a.whl', (held) => zip({ ...held, 'a-1.dist-info/METADATA': METADATA })],
])("a target's download is near what %s loses without it", async (name, pack) => {
  const rest = {
    'lib/librocrand.so.1': rocrand,
    'share/table': Buffer.alloc(6e6, 'abc'),
    'share/weights': noise(1, 1e6),
  }
  const all = pack({ 'lib/k/gfx906.hsaco': code('gfx906', Buffer.from(noise(2, 1e6).toString('hex'))), ...rest })
  const [{ downloadBytes }] = (await sizesOfFile(name, all)).targets
  expect(Math.abs(downloadBytes / (all.length - pack(rest).length) - 1)).toBeLessThan(0.15)
})

test("a kpack's frames count as they lie, and a family folds into its largest member", async () => {
  const objects = { gfx1100: code('gfx1100', noise(1, 9000)), gfx1101: code('gfx1101', Buffer.alloc(90_000)) }
  const report = await sizesOfFile('a.kpack', kpack({ 'lib/libfft.so#0': objects }, 'zstd-per-kernel'))
  const { gfx1100, gfx1101 } = installed(report)
  expect([gfx1100 > 9000, gfx1101 < 300]).toEqual([true, true])
  expect(report.folds).toMatchObject([{ generic: 'gfx11-generic', installedBytes: gfx1101 }])
})

test('a build without sizes is named, and counts for nothing', async () => {
  const inputs = await scanPaths([scratch.folder(files)])
  const report = sizeReport({ ...inputs, builds: inputs.builds.map((build) => ({ ...build, sizes: null })) })
  expect([report.installedBytes, report.leftOut]).toEqual([0, [expect.stringContaining('an older rocm-health')]])
})

test("an image's targets share its layers, without the files that a later layer deletes", async () => {
  const blobs = {}
  const blob = (mediaType: string, bytes: Buffer) => {
    blobs[`blobs/sha256/${hash('sha256', bytes)}`] = bytes
    return {
      mediaType: `application/vnd.oci.image.${mediaType}`,
      digest: `sha256:${hash('sha256', bytes)}`,
      size: bytes.length,
    }
  }
  const json = (value: object) => Buffer.from(JSON.stringify(value))
  const plain = [tar(files), tar({ 'share/miopen/db/.wh.gfx1030_36.db': '' })]
  const layers = plain.map((bytes) => blob('layer.v1.tar+gzip', gzipSync(bytes)))
  const rootfs = { type: 'layers', diff_ids: plain.map((bytes) => `sha256:${hash('sha256', bytes)}`) }
  const config = blob('config.v1+json', json({ architecture: 'amd64', os: 'linux', rootfs }))
  const manifests = [blob('manifest.v1+json', json({ schemaVersion: 2, config, layers }))]
  const layout = {
    'oci-layout': json({ imageLayoutVersion: '1.0.0' }),
    'index.json': json({ schemaVersion: 2, manifests }),
  }
  const report = await sizesOf(scratch.folder({ ...layout, ...blobs }))
  const loose = installed(await sizesOf(scratch.folder(files)))
  expect(installed(report)).toEqual({ ...loose, gfx1030: loose.gfx1030 - 60 })
  expect([report.installedBytes, report.downloadBytes]).toEqual([whole - 60, sum(layers, ({ size }) => size)])
  expect(report.targets.every((each) => each.downloadBytes > 0 && each.downloadBytes < each.installedBytes)).toBe(true)
})
