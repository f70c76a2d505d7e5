import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { machine } from 'node:os'
import { join } from 'node:path'
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest'
import { headerFactsSchema } from '@/lib/facts/declarations'
import { scratchSpace } from '@/test/fixtures/files'
import { findCastxml, findProgram } from './castxml'
import { runLimited } from './confined'
import { type HeaderReading, readDeclarations } from './read'
import { Parser } from './parser'
import { Sources } from './sources'
import { findToolchain, type Toolchain } from './toolchain'

const scratch = scratchSpace()
afterAll(scratch.remove)
afterEach(() => vi.unstubAllEnvs())

const files = (texts: Record<string, string>, root = 'usr/include') =>
  Object.entries(texts).map(([name, text]) => ({ path: `${root}/${name}`, text: `${text}\n` }))
const read = (own: Record<string, string>, others = {}) => readDeclarations(files(own), files(others), machine())
const names = ({ declarations }: HeaderReading) => declarations.filter(({ own }) => own).map(({ name }) => name)
const named = ({ declarations }: HeaderReading, name: string) => declarations.find((one) => one.name === name)

test('layouts, enumerators, signatures and macros are read, the same under any prefix', async () => {
  const texts = {
    'a/a.h': `#include <b/b.h>
      #define WIDE (1ULL << 63)
      #define SIZE (sizeof(pair_t) + 1)
      #define TEXT "no integer"
      #define TYPE unsigned
      typedef struct { char tag; unsigned low : 3; struct { short x; } inner[2]; theirs_t theirs; } pair_t;
      enum mode { OFF = -1 };
      extern "C" int get(const pair_t *out, ...);
      static inline int helper() { return 1; }`,
  }
  const others = { 'b/b.h': 'typedef int theirs_t; typedef int unused_t;' }
  const reading = await read(texts, others)
  expect(names(reading)).toEqual([
    'SIZE',
    'TEXT',
    'TYPE',
    'WIDE',
    'get',
    'helper',
    'mode',
    'pair_t',
    'pair_t',
    'pair_t.inner',
  ])
  expect(named(reading, 'pair_t')).toMatchObject({
    header: 'a/a.h',
    size: 12,
    alignment: 4,
    fields: [
      { bitOffset: 0 },
      { bitOffset: 8, bits: 3, bitField: true },
      { bitOffset: 16, bits: 32 },
      { type: 'theirs_t' },
    ],
  })
  expect(named(reading, 'WIDE')).toMatchObject({ value: '9223372036854775808' })
  expect(named(reading, 'SIZE')).toMatchObject({ value: '13' })
  expect(named(reading, 'mode')).toMatchObject({ enumerators: [{ name: 'OFF', value: '-1' }] })
  expect(named(reading, 'get')).toMatchObject({
    variadic: true,
    parameters: [{ type: { pointer: { const: 'pair_t' } } }],
  })
  expect(reading.declarations.filter(({ own }) => !own).map(({ name }) => name)).toEqual(['theirs_t'])
  expect(reading).toEqual({
    ...headerFactsSchema.parse(JSON.parse(JSON.stringify(reading))),
    cacheable: true,
    leftToLibrary: [],
    included: ['usr/include/b/b.h'],
  })
  expect(await readDeclarations(files(texts, 'opt/rocm-6.0/include'), files(others, 'include'), machine())).toEqual({
    ...reading,
    included: ['include/b/b.h'],
  })
})

test('a header that does not parse has its first error, and the others count', async () => {
  const reading = await read({
    'a.h': 'int a();',
    'b.h': '\nnope_t b();\nworse',
    'c.h': 'int c();',
    'd.h': 'struct d {',
    'e.h': 'namespace e {',
    'f.h': 'extern "C" {',
  })
  expect(names(reading)).toEqual(['a', 'c'])
  expect(reading.failures).toEqual([
    { header: 'b.h', error: "b.h:2: unknown type name 'nope_t'" },
    ...['d.h', 'e.h', 'f.h'].map((header) => ({ header, error: expect.stringContaining("expected '}'") })),
  ])
})

test('headers that conflict, are C alone, or are valid only with another are no failures', async () => {
  const reading = await read({
    'api.h': '#pragma once\ntypedef int base_t;\n#include "a_part.h"',
    'a_part.h': 'base_t part();',
    'addon.h': 'base_t addon();',
    'one.h': 'struct clash { int a; };',
    'two.h': 'struct clash { long b; }; void two(clash *);',
    'plain.h': 'int plain(int class, char *restrict new);',
  })
  expect(reading.failures).toEqual([])
  expect(names(reading)).toEqual(['addon', 'base_t', 'clash', 'clash@two.h', 'part', 'plain', 'two'])
  expect(named(reading, 'two')).toMatchObject({ parameters: [{ type: { pointer: { tag: 'clash@two.h' } } }] })
})

test('a table for tools is read in an inner folder, after the headers whose types it names', async () => {
  const reading = await read({
    'api.h': 'typedef int base_t;',
    'old.h': '#pragma once\nstruct old_t { base_t a; };',
    'amd_detail/api_trace.hpp': 'struct Table { void (*get)(old_t *); };',
    'amd_detail/hip_prof_str.h': '#include "../api.h"\n#include "../old.h"\nstruct Record { old_t a; };',
  })
  expect(reading.failures).toEqual([])
  expect(names(reading)).toEqual(expect.arrayContaining(['Table', 'Record']))
})

test('an early header that conflicts with many takes few runs, and template bodies are never compiled', async () => {
  const runs = vi.spyOn(Parser.prototype, 'run')
  // The conflict lies in a file that they share, so each run blames only the first of them.
  const victims = Array.from({ length: 12 }, (_, at) => [`v${at}.h`, `#include "detail/t.h"\nint v${at}();`])
  const reading = await read({
    'a.h': 'struct clash {};\ntemplate <class T> void f(T t) { t.nothing(); }\ninline void g() { f(1); }',
    'detail/t.h': '#pragma once\nenum clash { ONE };',
    ...Object.fromEntries(victims),
  })
  expect([reading.failures, names(reading).filter((name) => /^v/.test(name)).length]).toEqual([[], 12])
  expect(runs.mock.calls.length).toBeLessThanOrEqual(10)
  runs.mockRestore()
})

test('a macro that is no integer costs no second run, unless its probe takes others with it', async () => {
  const runs = vi.spyOn(Parser.prototype, 'run')
  const integers = async (odd: string) => {
    runs.mockClear()
    const { declarations } = await read({ 'a.h': `#define BEFORE 1\n#define ODD ${odd}\n#define AFTER 2\n` })
    return [
      declarations.flatMap((each) => (each.kind === 'macro' ? `${each.name} ${each.value}` : [])),
      runs.mock.calls.length,
    ]
  }
  expect(await integers('unknown')).toEqual([['AFTER 2', 'BEFORE 1'], 2])
  expect(await integers('[3')).toEqual([['AFTER 2', 'BEFORE 1'], 3])
  runs.mockRestore()
})

test('the compiler is not asked again what it answered for an earlier unit', async () => {
  const runs = vi.spyOn(Parser.prototype, 'run')
  const reading = await read({
    'detail/flags.h': 'constexpr int kFlag = 1 << 3;',
    'one.h': '#include "detail/flags.h"\nstruct clash { int a; };',
    'two.h': '#include "detail/flags.h"\nstruct clash { long b; };',
  })
  expect(named(reading, 'kFlag')).toMatchObject({ value: '8' })
  expect(runs.mock.calls.filter(([, , source]) => source.includes('kFlag'))).toHaveLength(1)
  runs.mockRestore()
})

test('a limit counts processor time, and not the time spent waiting', async () => {
  const { ok, seconds } = await runLimited(['sleep', '1.2'], 1)
  expect([ok, seconds < 1]).toEqual([true, true])
})

test("NVIDIA's headers, GPU code and wrappers are skipped, and a parameter called blockDim is no GPU code", async () => {
  const reading = await read({
    'x/x.h': 'int bsr(int blockDim);',
    'x/nvidia_detail/x.h': '#include <cuda.h>',
    'x/kernel.hpp': 'inline int lane() { return threadIdx.x; }',
    'x/bits.hpp': 'inline int ones(int x) { return __popc(x); }',
    'x.h': '#error "This file is deprecated. Use x/x.h"',
  })
  expect(reading).toMatchObject({ failures: [], skipped: ['x.h', 'x/bits.hpp', 'x/kernel.hpp', 'x/nvidia_detail/x.h'] })
  expect(names(reading)).toEqual(['bsr'])
})

test('includes go through links and into subfolders, and a link in a circle ends', async () => {
  const own = [
    ...files({ 'a.h': '#include <hip/old/t.h>\n#include "hsa.h"\nhip_t a(hsa_t);' }),
    { path: 'usr/include/loop', target: '.' },
  ]
  const others = [
    ...files({ 'hip/new/t.h': 'typedef int hip_t;', 'hsa/hsa.h': 'typedef int hsa_t;' }),
    { path: 'usr/include/hip/old', target: '/usr/include/hip/new' },
  ]
  const reading = await readDeclarations(own, others, machine())
  expect(reading.failures).toEqual([])
  expect(named(reading, 'hip_t')).toMatchObject({ header: 'hip/new/t.h', own: false })
})

test('a missing include is survived only where nothing depends on it', async () => {
  const missing = '#include <outside/lib.h>\n'
  expect(await read({ 'a.h': `${missing}struct a { __u32 x; };` })).toMatchObject({
    failures: [],
    missingIncludes: ['outside/lib.h'],
    declarations: expect.arrayContaining([expect.objectContaining({ name: 'a', size: 4 })]),
  })
  for (const body of ['struct a { outside_t x; };', 'struct a {\n#ifdef OUTSIDE_WIDE\nlong y;\n#endif\n};']) {
    expect(await read({ 'a.h': missing + body })).toMatchObject({
      declarations: [],
      failures: [{ header: 'a.h', error: expect.stringContaining("'outside/lib.h' file not found") }],
    })
  }
})

test('another architecture, and a missing program, are said and give no facts', async () => {
  expect(await findToolchain('all')).toHaveProperty('castxml')
  expect(await readDeclarations(files({ 'a.h': 'long a();' }), [], 'mips')).toMatchObject({
    declarations: [],
    failures: [{ header: 'a.h', error: expect.stringContaining('Layouts for mips') }],
    cacheable: false,
  })
  vi.stubEnv('ROCM_HEALTH_CASTXML', findCastxml()!)
  vi.stubEnv('PATH', scratch.folder({}))
  expect(await findToolchain('all')).toMatch(/needs g\+\+/)
  vi.stubEnv('ROCM_HEALTH_CASTXML', join(scratch.folder({}), 'castxml'))
  expect(await findToolchain('all')).toMatch(/not found.*apt install castxml/)
})

test("the machine's ROCm headers never stand in for the release's", async () => {
  const system = scratch.folder({ 'hip/hip_runtime.h': '', 'libdrm/drm.h': '' })
  const toolchain = (await findToolchain('all')) as Toolchain
  const includeFolders = [...toolchain.includeFolders, system]
  const parser = new Parser({ ...toolchain, includeFolders, sandbox: null }, new Sources([], []))
  const finds = async (name: string) => (await parser.run('c++', ['-E'], `#include <${name}>\n`, 60)).ok
  expect([await finds('libdrm/drm.h'), await finds('hip/hip_runtime.h')]).toEqual([true, false])
  parser.close()
})

describe.each(['with', 'without'])('%s bubblewrap', (mode) => {
  const outside = scratch.folder({ 'secret.h': 'int swordfish; swordfish swordfish\n' })
  const secret = join(outside, 'secret.h')
  execFileSync('mkfifo', [join(outside, 'pipe.h')])
  const castxml = findCastxml()!
  const onlyCompiler = scratch.folder({ 'g++': { symlink: findProgram('g++')! } })
  const choose = () => {
    vi.stubEnv('ROCM_HEALTH_CASTXML', castxml)
    if (mode === 'without') vi.stubEnv('PATH', onlyCompiler)
  }

  test('it is used exactly where it works', async () => {
    choose()
    const works = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '/bin/true']).status === 0
    expect(((await findToolchain('all')) as Toolchain).sandbox !== null).toBe(works)
  })

  test('no other file can be read, or even seen', async () => {
    choose()
    const own = files({
      'absolute.h': `#include "${secret}"`,
      'climbing.h': `#include <linux/../../../../..${secret}>`,
      'embed.h': `const char text[] = {\n#embed "${secret}"\n};`,
      'linked.h': '#include "link.h"\nlinked_t x();',
      'pipe.h': `#include "${outside}/pipe.h"`,
      'probe.h': `#if __has_include("${secret}")\nint seen();\n#elif __has_include(<stdio.h>)\nint unseen();\n#endif`,
      [`../../../../../../..${outside}/written.h`]: 'int written();',
    })
    const reading = await readDeclarations([...own, { path: 'usr/include/link.h', target: secret }], [], machine())
    expect(JSON.stringify(reading)).not.toContain('swordfish')
    expect(names(reading)).toEqual(['unseen'])
    expect(reading.failures).toHaveLength(6)
    expect(reading.cacheable).toBe(true)
    expect(existsSync(join(outside, 'written.h'))).toBe(false)
  })

  test('a header that takes without end is stopped', async () => {
    choose()
    const doubling = Array.from({ length: 60 }, (_, at) => `#define M${at + 1} M${at}+M${at}\n`).join('')
    const reading = await readDeclarations(
      files({ 'a.h': `#define M0 1\n${doubling}#if M60\n#endif` }),
      [],
      machine(),
      3,
    )
    expect(reading).toMatchObject({ cacheable: false, failures: [{ error: expect.stringMatching(/ran out of/) }] })
  })
})
