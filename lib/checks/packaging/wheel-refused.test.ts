import { dirname } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { zip } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { wheelPackage, wheelRecord } from '@/test/fixtures/packages'
import { findings, library } from '@/test/support/facts'
import { hasPip, PIP, pureWheel, python } from '@/test/support/pip'
import { seeded } from '@/test/support/random-packages'

const scratch = scratchSpace()
afterAll(scratch.remove)
const scanned = async (path: string, options = {}) => (await scanPaths([path], options)).builds

/** Each wheel is installed from a folder of its own, as from an index. */
const INSTALL = `${PIP}
print(json.dumps([pip('--pre', '--find-links', folder, '--target', folder + '/out', name) for folder, name in json.load(sys.stdin)]))`

const mostly = <T>(usual: T, ...others: T[]) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, fc.constantFrom(...others))
const wheels = fc.record({
  name: mostly('roc_kit', 'Roc.Kit', 'ROC_KIT', 'roc', 'roc_kit2'),
  version: mostly('1.2', '1.2.0', '1.2+rocm7', 'v1.2', '1.2rc1', '1.3', '01.2'),
  stated: mostly('1.2', '1.2+ROCM7', '1.2.RC1', '1.2.0.0'),
  tag: mostly(
    'py3-none-any',
    '1-py3-none-any',
    'py2.py3-none-any',
    'x-py3-none-any',
    'py3-abi3-any',
    'none-any',
    'cp311-cp310-any',
  ),
  folder: mostly('roc_kit-1.2', 'Roc.Kit-9', 'roc_kit', 'other-1.2'),
  format: mostly<string | null>(
    'Wheel-Version: 1.0\n',
    'Wheel-Version: 1.9\n',
    'wheel-version: 1\n',
    'Wheel-Version: 2.0\n',
    'Wheel-Version: one\n',
    'Tag: a\n',
    null,
  ),
  extra: mostly(
    'kit/b,c.py',
    'more-1.dist-info/A',
    'kit/more-1.dist-info/METADATA',
    'roc_kit-1.2.data/scripts/a',
    'roc_kit-1.2.data/lib/a',
    'roc_kit-1.2.data/a',
    'kit.data',
  ),
  record: mostly('right', 'none', 'empty', 'blank line', 'altered', 'absent'),
})

function wheelFile({ name, version, stated, tag, folder, format, extra, record }): string {
  const info = `${folder}.dist-info`
  const files = {
    'kit/a.py': 'a = 1\n',
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: roc-kit\nVersion: ${stated}\n`,
    ...(format && { [`${info}/WHEEL`]: format }),
    [extra]: 'x\n',
  }
  const rows = {
    right: wheelRecord(files),
    empty: '',
    'blank line': `${wheelRecord(files)}\n`,
    altered: wheelRecord({ ...files, 'kit/a.py': 'a = 2\n' }),
    absent: wheelRecord({ ...files, gone: '' }),
  }[record]
  return scratch.file(
    `${name}-${version}-${tag}.whl`,
    zip({ ...files, ...(rows !== undefined && { [`${info}/RECORD`]: rows }) }),
  )
}

test.skipIf(!hasPip)('a wheel blocks if and only if pip refuses it', { timeout: 600_000 }, async () => {
  const cases = fc.sample(wheels, seeded(20) as fc.Parameters<never>)
  const paths = cases.map(wheelFile)
  const installs = python(
    INSTALL,
    paths.map((path, at) => [dirname(path), cases[at].name]),
  )
  expect(new Set(installs).size).toBe(2)
  for (const [at, path] of paths.entries()) {
    const builds = await scanned(path)
    expect(findings('wheel-refused', builds).length === 0, JSON.stringify(cases[at])).toBe(installs[at])
    const stale = { empty: ['unlisted'], altered: ['altered'], absent: ['absent'] }[cases[at].record] ?? []
    if (installs[at]) expect(findings('wheel-record', builds).map(({ kind }) => kind)).toEqual(stale)
  }
})

const KIT = { name: 'rocfft', version: '1.2', files: {} }

test('a wheel that was read before is judged anew under another name', async () => {
  const [known] = await scanned(scratch.file('rocfft-1.2-py3-none-linux_x86_64.whl', wheelPackage(KIT)))
  const knownBuild = async (id) => (id === known.id ? known : null)
  const renamed = await scanned(scratch.file('rocfft-1.2+rocm7-py3-none-linux_x86_64.whl', wheelPackage(KIT)), {
    knownBuild,
  })
  expect(renamed[0].id).not.toBe(known.id)
  expect(findings('wheel-refused', renamed)).toMatchObject([
    { severity: 'blocker', message: expect.stringContaining('1.2+rocm7') },
  ])
})

test.each([
  ['torch>=2.4.0+rocm6.1', 1],
  ['numpy (>=1.20.*)', 1],
  ['torch==2.4.0+rocm6.1', 0],
  ['numpy>=1.20,!=1.21.*', 0],
])('the requirement %s is refused %i times', async (requirement, count) => {
  const [build] = await scanned(scratch.file('rocfft-1.2-py3-none-linux_x86_64.whl', wheelPackage(KIT)))
  const manifest = { ...build.manifest, dependencies: [requirement] }
  expect(findings('wheel-refused', [{ ...build, manifest }])).toHaveLength(count)
})

async function tagFaults(tag: string, path: string, more = {}) {
  const [build] = await scanned(scratch.file(`rocfft-1.2-${tag}.whl`, wheelPackage(KIT, tag)))
  return findings('wheel-tags', [{ ...build, binaries: [library('m.so', { path, ...more })] }]).map(
    ({ kind, severity }) => `${kind} ${severity}`,
  )
}

test.each([
  ['py3-none-manylinux_2_28_x86_64.manylinux_2_34_x86_64', ['a@GLIBC_2.28'], []],
  ['py3-none-manylinux2014_x86_64', ['a@GLIBC_2.28'], ['glibc warning']],
  ['py3-none-linux_aarch64', [], ['architecture blocker']],
  ['py3-none-linux_amd64', [], ['architecture blocker']],
  ['py3-none-musllinux_1_2_x86_64', ['a@GLIBC_2.2.5'], ['glibc warning']],
  ['py3-none-any', [], ['architecture warning']],
])('the platform %s with imports %j', async (tag, imports, expected) => {
  expect(await tagFaults(tag, 'kit/m.so', { imports })).toEqual(expected)
})

test.skipIf(!hasPip)('a module blocks if and only if pip withholds the wheel from its Python', async () => {
  const tags = [
    'cp311-cp311',
    'cp312-cp312',
    'cp313-cp313t',
    'cp39-abi3',
    'cp312-abi3',
    'py3-none',
    'py312-none',
    'cp311-none',
    'py2-none',
  ]
  const cases = tags.flatMap((tag) => ['39', '311', '312', '313'].map((version) => [`${tag}-linux_x86_64`, version]))
  const script = `
import json, sys
from pip._internal.utils.compatibility_tags import get_supported
print(json.dumps([tag in map(str, get_supported(version, ['linux_x86_64'], 'cp', ['cp' + version])) for tag, version in json.load(sys.stdin)]))`
  const supported = python(script, cases)
  for (const [at, [tag, version]] of cases.entries())
    expect(
      (await tagFaults(tag, `kit/m.cpython-${version}-x86_64-linux-gnu.so`)).includes('python blocker'),
      `${tag} ${version}`,
    ).toBe(!supported[at])
})

test.each([
  ['cp310-cp310', '>=3.11', 1],
  ['cp310-cp310', '>=3.8, !=3.10.*', 1],
  ['cp310-cp310', '>3.10', 0],
  ['cp313-cp313t', '<3.13', 1],
  ['cp310-abi3', '>=3.11', 0],
  ['cp310-abi3', '<3.10', 1],
  ['py3-none', '>=3.12', 0],
  ['cp310-cp310', '3.11', 0],
])('the tags %s and Requires-Python %s exclude each other %i times', async (tag, required, count) => {
  const metadata = `Name: kit\nVersion: 1\nRequires-Python: ${required}\n`
  const path = scratch.file(`kit-1-${tag}-linux_x86_64.whl`, zip({ 'kit-1.dist-info/METADATA': metadata }))
  expect(findings('wheel-tags', await scanned(path))).toHaveLength(count)
})

test.skipIf(!hasPip)('a command needs a function to call, and another entry point does not', async () => {
  const texts = [
    '[console_scripts]\na = kit',
    '[gui_scripts]\na=kit [x]',
    '[console_scripts]\na = kit:b.c',
    '[x]\na = kit',
  ]
  const paths = texts.map((text) =>
    scratch.file(
      'rocfft-1.2-py3-none-any.whl',
      wheelPackage({ ...KIT, files: { 'rocfft-1.2.dist-info/entry_points.txt': text } }, 'py3-none-any'),
    ),
  )
  const passes = await Promise.all(paths.map(async (path) => !findings('wheel-refused', await scanned(path))[0]))
  expect(passes).toEqual([false, false, true, true])
  expect(
    python(
      INSTALL,
      paths.map((path) => [dirname(path), 'rocfft']),
    ),
  ).toEqual(passes)
})

test.each([
  ['rocm-core @ file:///home/a/rocm_core-1-py3-none-any.whl', 1],
  ['rocm-core @ file:///home/a/rocm_core-1-py3-none-any.whl ; extra == "a"', 0],
  ['rocm-core @ https://example.org/rocm_core-1-py3-none-any.whl', 0],
])('with the requirement %s', async (requirement, count) => {
  expect(findings('wheel-refused', await scanned(pureWheel(scratch, 'rocfft', {}, [requirement])))).toHaveLength(count)
})

test.each([
  ['#!python', []],
  ['#!/usr/bin/env python3', []],
  ['#!/home/a/venv/bin/python', ['broken-path']],
  ['#!/usr/bin/env python3\r', ['not-executable']],
])("a wheel's script that starts with %j", async (line, checks) => {
  const builds = await scanned(pureWheel(scratch, 'rocfft', { 'rocfft-1.data/scripts/a': `${line}\n` }))
  expect(['broken-path', 'not-executable'].filter((check) => findings(check, builds)[0])).toEqual(checks)
})
