import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { assessStack } from '@/lib/verdict/assess'
import { scratchSpace } from '@/test/fixtures/files'
import { gcc, misaligned, segmentHeaders, withWeakVersion } from '@/test/fixtures/linked'
import { partial } from '@/test/support/checks'
import { build, library, release } from '@/test/support/facts'
import { seeded } from '@/test/support/random-packages'
import { coverageOf } from '../coverage/coverage'
import { stackOf } from '../stack'
import { loadingOf } from './loads'

const scratch = scratchSpace()
afterAll(scratch.remove)

const NAMES = ['librocsolver.so.0', 'librocblas.so.4', 'librocrand.so.1']
const FOLDERS = ['lib/a', 'lib/b']
const entryOf = (soname) => `${/roc[a-z]+/.exec(soname)![0]}_run`
const nodeOf = (soname, number) => `${soname[6].toUpperCase()}${number}`

/** The version scripts that a library can have. */
const SCRIPTS = {
  none: null,
  first: (name) => `${nodeOf(name, 1)} { ${entryOf(name)}; };`,
  second: (name) => `${nodeOf(name, 1)} {}; ${nodeOf(name, 2)} { ${entryOf(name)}; };`,
  empty: (name) => `${nodeOf(name, 1)} {};`,
  other: () => 'OTHER {};',
}

const patched = (bytes) => (elf) => Object.assign(elf, bytes)
const tls = (bytes, model, alignment = 8) => ({
  source: `static __thread char t[${bytes}] __attribute__((aligned(${alignment}))); char *tls(void) { return t; }`,
  flags: [`-ftls-model=${model}`],
})
const withoutRelrVersion = (elf) => {
  const at = elf.indexOf('GLIBC_ABI_DT_RELR')
  const hash = elf.indexOf(Buffer.from('420efd00', 'hex'))
  elf.write('X', at)
  return patched({ [hash + 4]: 2 })(elf)
}

/** Some of these are harmless, and some only to a program that links to the file. */
const ODDITIES: Record<string, { source?: string; flags?: string[]; change?: (elf: Buffer) => Buffer | string }> = {
  misaligned: { change: misaligned },
  moved: { change: (elf) => misaligned(elf, 0) },
  unsorted: {
    change(elf) {
      const [first, last] = [0, -1].map((at) => segmentHeaders(elf, 1).at(at)!)
      const copy = Buffer.from(elf)
      copy.copy(elf, first, last, last + 56)
      copy.copy(elf, last, first, first + 56)
      return elf
    },
  },
  freebsd: { change: patched({ 7: 9 }) },
  gnu: { change: patched({ 7: 3, 8: 3 }) },
  gnuTooNew: { change: patched({ 7: 3, 8: 4 }) },
  abiVersion: { change: patched({ 8: 1 }) },
  identVersion: { change: patched({ 6: 2 }) },
  version: { change: patched({ 20: 0 }) },
  padding: { change: patched({ 12: 1 }) },
  aarch64: { change: patched({ 18: 183 }) },
  script: { change: () => `/* GNU ld script, of more bytes than an ELF header has */\nINPUT(libc.so.6)\n` },
  program: { source: 'int main(void) { return 0; }', flags: ['-pie'] },
  relr: { flags: ['-Wl,-z,pack-relative-relocs'] },
  bareRelr: { flags: ['-Wl,-z,pack-relative-relocs'], change: withoutRelrVersion },
  nodlopen: { flags: ['-Wl,-z,nodlopen'] },
  smallTls: tls(64, 'initial-exec'),
  largeTls: tls(4096, 'initial-exec'),
  alignedTls: tls(8, 'initial-exec', 256),
  dynamicTls: tls(4096, 'global-dynamic'),
  textrel: { source: 'asm(".text; 1: .quad 1b");' },
}

function linked(
  soname,
  { script = 'none', oddity = '', needs = [], runpath = [], tag = 'enable', hasEntry = true },
  depth = '../..',
) {
  const { source = '', flags = [], change = (elf) => elf } = ODDITIES[oddity] ?? {}
  const uses = needs.map(
    ({ name, use }) => `int ${entryOf(name)}(void) ${use === 'weak' ? '__attribute__((weak))' : ''};
    void *use_${entryOf(name)} = ${entryOf(name)};`,
  )
  const entry = soname && hasEntry ? `int ${entryOf(soname)}(void) { return 0; }` : ''
  const versions = SCRIPTS[script]?.(soname)
  const elf = gcc(
    {
      'a.c': [entry, source, ...uses].join('\n'),
      ...(versions && { map: versions }),
      ...Object.fromEntries(needs.map(({ name, script }) => [name, linked(name, { script })])),
    },
    ...[
      '-fPIC',
      ...flags,
      ...(flags.includes('-pie') ? [] : ['-shared']),
      ...(soname ? [`-Wl,-soname,${soname}`] : []),
    ],
    ...(versions ? ['-Wl,--version-script=map'] : []),
    ...runpath.map((folder) => `-Wl,--${tag}-new-dtags,-rpath,$ORIGIN/${depth}/${folder}`),
  )
  for (const { name, use, script } of needs)
    if (use === 'weak-version' && script !== 'none') withWeakVersion(elf, nodeOf(name, script === 'first' ? 1 : 2))
  return change(elf)
}

const mostly = (usual, rare, weight = 4) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight }, { arbitrary: rare, weight: 1 })
const linking = (names, minLength = 0) => ({
  needs: fc.shuffledSubarray(names, { minLength }).chain((chosen) =>
    fc.tuple(
      ...chosen.map((name) =>
        fc.record({
          name: fc.constant(name),
          script: mostly('first', fc.constantFrom('none', 'second')),
          use: fc.constantFrom('strong', 'weak', 'weak-version'),
        }),
      ),
    ),
  ),
  runpath: mostly(FOLDERS, fc.shuffledSubarray(FOLDERS, { minLength: 1 }), 1),
  tag: fc.constantFrom('enable', 'disable'),
})
const copyOf = (index) =>
  fc.record({
    ...linking(NAMES.slice(index + 1)),
    script: mostly('first', fc.constantFrom(...Object.keys(SCRIPTS)), 3),
    oddity: mostly('', fc.constantFrom(...Object.keys(ODDITIES)), 2),
    hasEntry: mostly(true, fc.constant(false), 12),
  })
const installations = fc.record({
  isOpened: fc.boolean(),
  root: fc.record(linking(NAMES, 1)),
  copies: fc.tuple(...NAMES.map((_, index) => fc.tuple(...FOLDERS.map(() => fc.option(copyOf(index), { freq: 3 }))))),
})

/** Each oddity by itself, so that a short run meets them all. */
const examples = Object.keys(ODDITIES).flatMap((oddity) =>
  [true, false].map((isOpened) => {
    const root = { needs: [{ name: NAMES[0], script: 'none', use: 'strong' }], runpath: FOLDERS }
    return [{ isOpened, root, copies: [[{ oddity }, {}]] }]
  }),
)

const OPENER = `#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **paths) { return dlopen(paths[1], RTLD_NOW) ? 0 : (fputs(dlerror(), stderr), 1); }`

test.runIf(process.arch === 'x64' && process.platform === 'linux')(
  'agrees with ld.so on whether a program starts and a plug-in opens',
  async () => {
    const opener = scratch.file('opener', gcc({ 'a.c': OPENER }, '-ldl'))
    const seen = new Set<string>()
    const agrees = fc.asyncProperty(installations, async ({ isOpened, root, copies }) => {
      const path = isOpened ? 'lib/plugins/plug.so' : 'bin/tool'
      const folder = scratch.folder({
        [path]: isOpened ? linked('', root) : linked('', { ...root, oddity: 'program' }, '..'),
        ...Object.fromEntries(FOLDERS.map((each) => [`${each}/README`, 'text'])),
        ...Object.fromEntries(
          copies.flatMap((pair, index) =>
            pair.flatMap((copy, at) => (copy ? [[`${FOLDERS[at]}/${NAMES[index]}`, linked(NAMES[index], copy)]] : [])),
          ),
        ),
      })
      const [command, ...rest] = [...(isOpened ? [opener] : []), join(folder, path)]
      const { status, stderr } = spawnSync(command!, rest, { env: { LD_BIND_NOW: '1' } as never, encoding: 'utf8' })
      // A plug-in is trusted to find in its host what the release holds elsewhere.
      if (isOpened && /cannot open shared object|undefined symbol/.test(stderr)) return
      const { builds, unreadable } = await scanPaths([folder])
      expect(unreadable).toEqual([])
      const stack = stackOf(release(builds))
      const loading = loadingOf(
        stack,
        stack.consumers.find(({ file }) => file.path === path)!,
      )
      expect(loading.loads, `${stderr} ${JSON.stringify(loading)}`).toBe(status === 0 ? 'yes' : 'no')
      if (status !== 0) expect(assessStack(stack, null).findings.map(({ severity }) => severity)).toContain('blocker')
      seen.add(loading.loads)
    })
    await fc.assert(agrees, { ...seeded(examples.length + 15), examples })
    expect([...seen].sort()).toEqual(['no', 'yes'])
  },
  600_000,
)

test('a symbol that is missing further down makes a library count as unable to load, on any GPU', () => {
  const blas = (...exports) => library('librocblas.so.4', { exports, targets: ['gfx1030'] })
  const solver = library('librocsolver.so.0', { needed: ['librocblas.so.4'], imports: ['rocblas_run'] })
  const top = library('libhipsolver.so.0', { needed: ['librocsolver.so.0'] })
  const coverage = (last) => {
    const stack = stackOf(release([top, solver, last]))
    return coverageOf(
      stack,
      stack.members.find(({ name }) => name === top.soname)!,
      'gfx1030',
    )
  }
  expect(coverage(blas('rocblas_run')).state).toBe('native')
  expect(coverage(blas('rocblas_other'))).toEqual({
    state: 'cannot-load',
    via: 'librocsolver.so.0',
    note: 'libhipsolver.so.0 cannot load: it needs librocsolver.so.0, which imports 1 symbol that no library it links to exports.',
  })
})

test('does not say that a library loads while part of its chain was not ingested', () => {
  const stack = stackOf(partial([build('rocsolver', [library('librocsolver.so.0', { needed: ['librocblas.so.4'] })])]))
  expect(loadingOf(stack, stack.members[0]!)).toEqual({
    loads: 'unknown',
    at: 'librocsolver.so.0',
    reason: 'librocsolver.so.0 needs librocblas.so.4, which was not ingested.',
  })
})
