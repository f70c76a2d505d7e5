import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { scanFile, scanPaths } from '@/ingest/scan'
import { policyFor } from '@/lib/policy'
import { compressed, tar, tarHeader, zip } from '@/test/fixtures/archives'
import { text, type Files } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { blobPath, digestOf, dockerLayout, ociLayout, type ImageOptions } from '@/test/fixtures/images'
import { ask, checksOf, rpmDatabase, scratch } from './doctor/support'
import { lacks, run } from './sources/tools'
import { app, BASE, deleting, hip, LIB, numa, oldNuma, ROCM, TENSILE, tensileFiles } from './support/rocm-image'

const SOUND = { layers: [BASE, ROCM] }
const PACKAGES = ['libamdhip64-6 6.4.1-1', 'libhsa-runtime64-1 6.4.1-1', 'librocblas4 6.4.1-1', 'image ']

const archive = (files: Files, name = 'image.tar') => scratch.file(name, tar(files))
const imageWith = (layers: Buffer[], config: ImageOptions['config'] = {}) =>
  archive(ociLayout({ layers: [BASE, ROCM, ...layers], config }))
const namesIn = async (path: string) =>
  (await scanPaths([path])).builds.map(({ name, version }) => `${name} ${version}`)
const side = (path: string) => ({ path, policy: policyFor(null) })

async function faultsOf(path: string, older?: string, upload = false): Promise<string[]> {
  const { findings, doubt } = await diffPaths(older ? side(older) : null, side(path), { upload, progress() {} })
  const own = findings.filter(({ severity, kind }) => severity !== 'info' && kind !== 'inherited')
  return [...own.map(({ severity, message }) => `${severity}: ${message}`), ...(doubt ? [doubt] : [])]
}

describe('every layout gives the same builds', () => {
  const twice = { layers: [BASE, ROCM, deleting(LIB), BASE, ROCM] }
  const reversed = (files: Files) => Object.fromEntries(Object.entries(files).reverse())
  const factsIn = async (path: string) =>
    (await scanPaths([path])).builds.slice(0, -1).map((build) => JSON.stringify({ ...build, id: null, sizes: null }))

  test.each<[string, () => string]>([
    ['an OCI folder', () => scratch.folder(ociLayout(SOUND))],
    ['a folder that holds an archive', () => scratch.folder({ 'app.tar': tar(ociLayout(SOUND)) })],
    [
      'mixed layers in reverse',
      () => archive(reversed(ociLayout({ ...twice, compressions: ['zstd', 'none', 'gzip'] }))),
    ],
    ["Docker's old layout, with a layer twice", () => archive(dockerLayout(twice))],
    ['the same compressed, under any name', () => scratch.file('saved', tar(reversed(dockerLayout(twice)), 'zstd'))],
    ['the same beside an empty index', () => archive({ ...dockerLayout(SOUND), 'index.json': '{"manifests":null}' })],
    ['the same unpacked', () => scratch.folder(dockerLayout(twice))],
    [
      'layers without an end mark',
      () => archive(ociLayout({ layers: [BASE.subarray(0, -1024), Buffer.alloc(0), ROCM] })),
    ],
    ['two platforms and an attestation', () => archive(ociLayout({ layers: [BASE], architecture: 'arm64' }, SOUND))],
  ])('%s', async (_, make) => {
    const path = make()
    expect(await namesIn(path)).toEqual(PACKAGES)
    expect(await factsIn(path)).toEqual(await factsIn(imageWith([])))
  })

  test.skipIf(lacks('skopeo')).each(['docker-archive', 'oci-archive'])("skopeo's %s", async (transport) => {
    const folder = scratch.folder(ociLayout(SOUND))
    const path = join(folder, '..', 'copy.tar')
    run(folder, 'skopeo', ['--insecure-policy', 'copy', `oci:${folder}`, `${transport}:${path}`])
    expect(await factsIn(path)).toEqual(await factsIn(folder))
  })

  test('an upload, and a platform that is listed and was not saved', async () => {
    const arm = { layers: [BASE], architecture: 'arm64' }
    const files = ociLayout(arm, SOUND)
    const { builds } = await scanFile(archive(files), 'upload')
    expect(builds.at(-1)?.unchecked).toEqual(["The image's other platforms are not read: linux/arm64."])
    const isOfArm = (path: string) => path.startsWith('blobs/') && path in ociLayout(arm) && !(path in ociLayout(SOUND))
    const pulled = Object.fromEntries(Object.entries(files).filter(([path]) => !isOfArm(path)))
    expect(await namesIn(archive(pulled))).toEqual(PACKAGES)
  })
})

describe('bad input', () => {
  const plain = { ...SOUND, compressions: ['none' as const] }
  const flipped = (bytes: Buffer, at: number) => Buffer.from(bytes).fill(bytes[at]! ^ 1, at, at + 1)
  const inLayer = `layer 2 of 2 (${digestOf(ROCM)}): `

  test('a changed byte in a layer is a wrong digest, whatever else it breaks', async () => {
    for (const at of [3, 600]) {
      const changed = flipped(ROCM, at)
      const cause = `${inLayer}wrong digest: its bytes have ${digestOf(changed)}`
      await expect(namesIn(archive({ ...ociLayout(plain), [blobPath(ROCM)]: changed }))).rejects.toThrow(cause)
      const old = Object.entries(dockerLayout(SOUND)).map(([path, bytes]) => [path, bytes === ROCM ? changed : bytes])
      await expect(namesIn(archive(Object.fromEntries(old)))).rejects.toThrow(cause)
    }
  })

  test('so is one in a compressed layer, a manifest or a configuration', async () => {
    const files = ociLayout({ ...SOUND, compressions: ['gzip', 'zstd'] })
    for (const [path, bytes] of Object.entries(files).filter(([path]) => path.startsWith('blobs/'))) {
      const damaged = { ...files, [path]: flipped(bytes, 100) }
      for (const input of [archive(damaged), scratch.folder(damaged)])
        await expect(namesIn(input)).rejects.toThrow(new RegExp(`${path.slice(-64)}\\)?: wrong digest`))
    }
  })

  test.each(['none', 'gzip', 'zstd'] as const)('a layer is held to its diff_id: %s', async (compression) => {
    const files = ociLayout({ ...SOUND, compressions: [compression], diffIds: [digestOf(BASE), digestOf(BASE)] })
    for (const input of [archive(files), scratch.folder(files)])
      await expect(namesIn(input)).rejects.toThrow(
        `states ${digestOf(BASE)}, and unpacked its bytes have ${digestOf(ROCM)}`,
      )
  })

  test.each<[string, () => string, string]>([
    [
      'a layer that was cut before it was hashed',
      () => imageWith([ROCM.subarray(0, 600)]),
      'cut short in var/lib/dpkg/status',
    ],
    [
      'a missing layer',
      () => archive(Object.fromEntries(Object.entries(ociLayout(plain)).filter(([, bytes]) => bytes !== ROCM))),
      `${inLayer}${blobPath(ROCM)} is missing`,
    ],
    [
      'a cut archive',
      () => scratch.file('image.tar', tar(ociLayout(plain)).subarray(0, 9000)),
      'cut short in blobs/sha256/',
    ],
    [
      'a hard link to nothing',
      () => imageWith([tar({ a: { hardLink: 'b' } })]),
      'a is a hard link to b, which is no file',
    ],
    ['two images', () => archive(dockerLayout(SOUND, { layers: [BASE] })), 'several images: app:1 and app:2'],
    [
      'a malformed index',
      () => scratch.folder({ ...ociLayout(SOUND), 'index.json': '{}' }),
      'index.json: malformed (manifests',
    ],
  ])('%s', (_, make, cause) => expect(namesIn(make())).rejects.toThrow(cause))

  test('a damaged library counts only while it is there', async () => {
    const damaged = tar({ [`${LIB}/librocblas.so.4`]: hip.subarray(0, 100) })
    expect(await faultsOf(imageWith([damaged]))).toContain('Could not read image.tar.')
    expect(await faultsOf(imageWith([damaged, ROCM]))).toEqual([])
  })
})

describe('as a whole system', () => {
  const doctorsChecks = async (image: string) => checksOf(await ask({ roots: [image], gpus: ['gfx1030', 'gfx1100'] }))
  const moved = [
    deleting(`${LIB}/libamdhip64.so.6`, `${LIB}/libamdhip64.so.6.4`),
    tar({ 'srv/lib/libamdhip64.so.6': hip }),
  ]
  const movedNuma = [deleting(`${LIB}/libnuma.so.1`), tar({ 'srv/lib/libnuma.so.1': numa })]
  const movedData = [deleting(TENSILE), tar(tensileFiles('srv/kernels'))]
  const configured = tar({ 'etc/ld.so.conf.d/srv.conf': '/srv/lib\n' })
  const cache = (...paths: string[]) => tar({ 'etc/ld.so.cache': `glibc-ld.so.cache1.1\0${paths.join('\0')}\0` })

  test.each<[string, Buffer[], ImageOptions['config']?]>([
    ["the base system's quirks and a link to dropped docs", []],
    [
      'a library that is written through /lib',
      [deleting(`${LIB}/libnuma.so.1`), tar({ 'lib/x86_64-linux-gnu/libnuma.so.1': numa })],
    ],
    [
      'a hard link that outlives its twin',
      [tar({ 'tmp/a': hip, [`${LIB}/libamdhip64.so.6.4`]: { hardLink: 'tmp/a' } }), deleting('tmp')],
    ],
    ['LD_LIBRARY_PATH', [...moved, ...movedNuma], { Env: ['LD_LIBRARY_PATH=/nowhere:lib'], WorkingDir: '/srv' }],
    ['ld.so.conf, after ldconfig', [...moved, configured, cache('/srv/lib/libamdhip64.so.6')]],
    [
      'an entry point that sets the path',
      [...moved, tar({ start: text('#!/bin/sh', 'export LD_LIBRARY_PATH=/srv/lib') })],
      { Entrypoint: ['/start'] },
    ],
    ["Tensile's variable", movedData, { Env: ['ROCBLAS_TENSILE_LIBPATH=/srv/kernels'] }],
  ])('no fault: %s', async (_, layers, config) => {
    expect(await faultsOf(imageWith(layers, config))).toEqual([])
    expect((await doctorsChecks(imageWith(layers, config))).filter((each) => !each.startsWith('warning'))).toEqual([])
  })

  test.each<[string, Buffer[], RegExp, ImageOptions['config']?]>([
    [
      "a library of ROCm's",
      [deleting(`${LIB}/libhsa-runtime64.so.1`)],
      /libamdhip64.so.6 needs libhsa-runtime64.so.1, which/,
    ],
    ['only the link for its soname', [deleting(`${LIB}/libamdhip64.so.6`)], /libamdhip64.so.6/],
    ["one of the system's", [deleting(`${LIB}/libnuma.so.1.0`)], /libhsa-runtime64.so.1 needs libnuma.so.1, which/],
    [
      'one that this needs',
      [deleting('lib/x86_64-linux-gnu/libz.so.1')],
      /libhsa-runtime64.so.1 needs libz.so.1, which/,
    ],
    ['a symbol version', [tar({ [`${LIB}/libnuma.so.1.0`]: oldNuma })], /needs libnuma_1.2 of libnuma.so.1/],
    ["a library of ROCm's out of reach", moved, /libamdhip64.so.6/],
    ["one of the system's out of reach", movedNuma, /needs libnuma.so.1, which the loader does not find/],
    ['ld.so.conf without ldconfig', [...moved, configured, cache(`/${LIB}/libc.so.6`)], /libamdhip64.so.6/],
    ['a library that came after ldconfig', [...moved, configured, cache('/srv/lib/libother.so.1')], /libamdhip64.so.6/],
    ["one of the system's that did", [...movedNuma, configured, cache('/srv/lib/libother.so.1')], /libnuma.so.1/],
    [
      "one GPU's Tensile files",
      [deleting(...Object.keys(tensileFiles(TENSILE, ['gfx1100'])))],
      /librocblas.so.4.*gfx1100/,
    ],
    [
      'an opaque folder',
      [tar({ ...tensileFiles(TENSILE, ['gfx1100']), [`${TENSILE}/.wh..wh..opq`]: '' })],
      /librocblas.so.4.*gfx1030/,
    ],
    ['data that nothing leads to', movedData, /librocblas.so.4/],
    ['a variable that leads away from the data', [], /librocblas.so.4/, { Env: ['ROCBLAS_TENSILE_LIBPATH=/srv'] }],
    [
      "a loose program's library",
      [tar({ 'app/run': app }), deleting(`${LIB}/librocblas.so.4`, TENSILE)],
      /run needs librocblas.so.4/,
    ],
  ])('blocked: %s', async (_, layers, message, config) => {
    const blockers = (await faultsOf(imageWith(layers, config))).filter((each) => each.startsWith('blocker'))
    expect(blockers.join('\n')).toMatch(message)
    expect(await doctorsChecks(imageWith(layers, config))).not.toEqual([])
  })

  test("one GPU's code is missed also where one index serves all", async () => {
    const tuned = `${TENSILE}/TensileLibrary_gfx1100.co`
    const kernels = `${TENSILE}/Kernels.so-000-gfx1100.hsaco`
    const files = tensileFiles(TENSILE)
    const older = [
      deleting(...Object.keys(files).filter((path) => path.endsWith('.dat'))),
      tar({
        [`${TENSILE}/TensileLibrary.dat`]: 'data',
        [tuned]: files[kernels]!,
        'var/lib/dpkg/info/librocblas4:amd64.list': text(`/${LIB}/librocblas.so.4`, `/${tuned}`, `/${kernels}`),
      }),
    ]
    expect(await faultsOf(imageWith(older))).toEqual([])
    for (const gone of [[tuned], [tuned, kernels]])
      expect(await faultsOf(imageWith([...older, deleting(...gone)]))).toEqual([
        expect.stringMatching(/^blocker: librocblas.so.4.*gfx1100/),
      ])
  })

  test('a folder entry takes the place of a link', async () => {
    const layer = Buffer.concat([tarHeader('lib/', 0, '5'), tar({ 'lib/x86_64-linux-gnu/.wh.libz.so.1': '' })])
    const { builds } = await scanPaths([imageWith([layer])])
    expect(builds.at(-1)?.installation?.files.names()).toEqual(expect.arrayContaining(['lib', `${LIB}/libz.so.1`]))
  })

  test('two images are compared package by package, also as an upload', async () => {
    const without = imageWith([deleting(`${LIB}/librocblas.so.4`, TENSILE, 'var/lib/dpkg/info/librocblas4:amd64.list')])
    for (const upload of [false, true]) {
      expect(await faultsOf(imageWith([tar({ 'etc/motd': 'Hello' })]), imageWith([]), upload)).toEqual([])
      expect(await faultsOf(without, imageWith([]), upload)).toEqual([expect.stringMatching(/librocblas.so.4/)])
    }
  })

  test("the packages' downloads add up to the layers", async () => {
    const { builds } = await scanPaths([scratch.folder(ociLayout(SOUND))])
    const total = builds.reduce((bytes, { sizes }) => bytes + sizes!.downloadBytes!, 0)
    expect(total).toBe(compressed(BASE, 'gzip').length + compressed(ROCM, 'gzip').length)
  })

  test('a file that only root can read stops only an image with another user', async () => {
    const path = `${LIB}/libamdhip64.so.6.4`
    const layer = Buffer.concat([tarHeader(path, hip.length, '0', '', 0o600), hip])
    expect(await faultsOf(imageWith([layer]))).toEqual([])
    expect(await faultsOf(imageWith([layer], { User: 'app' }))).toEqual([expect.stringContaining(path)])
  })

  test('only the variables that bear on ROCm are kept', async () => {
    const { builds } = await scanPaths([imageWith([], { Env: ['TOKEN=secret', 'LD_PRELOAD=a.so'] })])
    expect(builds.at(-1)?.system?.environment).toEqual({ LD_PRELOAD: 'a.so' })
  })

  test('pacman, conda and pip name their packages, and two environments can hold one', async () => {
    const wheel = (site: string) => ({
      [`${site}/tool/run`]: app,
      [`${site}/tool-2.dist-info/RECORD`]: 'tool/run,sha256=abc,12\r\n',
      [`${site}/tool-2.dist-info/METADATA`]: 'Name: Tool\nVersion: 2\n',
    })
    const layer = tar({
      'var/lib/pacman/local/rocminfo-1/desc': text('%NAME%', 'rocminfo', '', '%VERSION%', '6.4.1-1', ''),
      'var/lib/pacman/local/rocminfo-1/files': text('%FILES%', 'usr/bin/rocminfo', ''),
      'usr/bin/rocminfo': app,
      'env/conda-meta/solver.json': JSON.stringify({ name: 'solver', version: '3', files: ['bin/solver'] }),
      'env/bin/solver': app,
      ...wheel('env/lib/python3.12/site-packages'),
      ...wheel('root/.venv/lib/python3.13/site-packages'),
    })
    expect(await namesIn(imageWith([layer]))).toEqual(
      expect.arrayContaining(['rocminfo 6.4.1-1', 'solver 3', 'tool 2', 'tool~2 2']),
    )
  })

  test('so does rpm, whose database is judged as the last layer left it', async () => {
    const rocrand = {
      [`${LIB}/librocrand.so.1.1`]: hipLibrary({ soname: 'librocrand.so.1', needed: ['libamdhip64.so.6'] }),
    }
    const database = rpmDatabase()
    const layer = tar({ ...rocrand, 'usr/lib/sysimage/rpm/rpmdb.sqlite': database })
    expect(await namesIn(imageWith([layer]))).toContain('rocrand 6.4.1-2')
    const { libraries } = await ask({ roots: [imageWith([layer])] })
    expect(libraries).toContainEqual(expect.objectContaining({ package: 'rocrand', manager: 'rpm' }))
    const cut = tar({ 'usr/lib/sysimage/rpm/rpmdb.sqlite': database.subarray(0, 5000) })
    const { builds } = await scanPaths([imageWith([layer, cut])])
    expect(builds.at(-1)).toMatchObject({
      binaries: [{ soname: 'librocrand.so.1' }],
      unchecked: expect.arrayContaining([expect.stringMatching(/^Which files rpm installed.*cut short/)]),
    })
  })

  test('the doctor takes the variables of the image, and not those of this machine', async () => {
    const doctor = (layers: Buffer[], Env: string[] = [], more = {}) =>
      ask({ roots: [imageWith(layers, { Env })], gpus: ['gfx1031'], ...more })
    const override = 'HSA_OVERRIDE_GFX_VERSION=10.3.0'
    const sound = await doctor(
      [...moved, ...movedData],
      [override, 'LD_LIBRARY_PATH=/srv/lib', 'ROCBLAS_TENSILE_LIBPATH=/srv/kernels'],
    )
    expect(sound).toMatchObject({ status: 'ok', gpus: [{ answer: 'yes', runsAs: 'gfx1030' }] })
    expect(sound.libraries.map((each) => each.package)).toContain('librocblas4')
    expect(await doctor([], [], { env: { HSA_OVERRIDE_GFX_VERSION: '10.3.0' } })).toMatchObject({
      gpus: [{ runsAs: 'gfx1031' }],
    })
    expect(checksOf(await doctor([tar({ 'app/run': app }), ...moved], [override], { app: '/app/run' }))).toEqual([
      'fault dependency-unresolved',
    ])
  })
})

test("an application's zip is read as its tarball is", async () => {
  const files = { 'app/run': app, 'app/libamdhip64.so.6': hip, '__MACOSX/app/._run': 'x' }
  const [zipped, tarred] = (await scanPaths([scratch.file('app-1.2.zip', zip(files)), archive(files, 'app-1.2.tar')]))
    .builds
  expect(zipped).toMatchObject({ name: 'app', version: '1.2', format: 'zip' })
  expect(JSON.stringify(zipped?.binaries)).toEqual(JSON.stringify(tarred?.binaries))
})

test.each([
  [8, 1, 'app/run is encrypted'],
  [10, 9, 'app/run is compressed with Deflate64'],
])('a sound zip that cannot be read is not called corrupt: %i', async (field, value, cause) => {
  const bytes = zip({ 'app/run': app })
  bytes[bytes.lastIndexOf('PK\x01\x02') + field] = value
  await expect(scanPaths([scratch.file('app.zip', bytes)])).rejects.toThrow(cause)
})
