// The authority on a header's change is a program that was built before it, run on the library that was built after.
import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { type HeaderCase, headerCases } from '@/test/support/header-cases'

const RUNS = Number(process.env.PROPERTY_RUNS ?? 40)
const SEED = Number(process.env.PROPERTY_SEED ?? 1)
/** So many cases share a header and a library, which spares runs of the compiler. */
const BATCH = 200
const SONAME = 'librocfft.so.0'

const scratch = scratchSpace()
afterAll(scratch.remove)

const prefixOf = (at: number) => `q${String.fromCharCode(97 + Math.floor(at / 26), 97 + (at % 26))}_`
const includes = (...names: string[]) => names.map((name) => `#include <${name}>\n`).join('')
const run = (cwd: string, command: string, args: string[], env = {}) =>
  new Promise<{ ok: boolean; out: string; messages: string }>((resolve) =>
    execFile(command, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 }, (error, out, messages) =>
      resolve({ ok: !error, out, messages }),
    ),
  )
const compile = (cwd: string, ...args: string[]) => run(cwd, 'g++', ['-std=gnu++17', '-w', '-I.', ...args])

async function judged(cases: HeaderCase[]) {
  const each = (text: (one: HeaderCase, at: number) => string) =>
    cases.map((one, at) => `${text(one, at).replaceAll('$', prefixOf(at))}\n`).join('')
  // Each case runs in a process of its own, since many crash.
  const program = `${includes('rocfft/api.h', 'cstdio', 'sys/wait.h', 'unistd.h')}
    ${each((one) => `#line 1 "$"\nstatic void $run() { ${one.program} }`)}
    int main() { for (auto run : {${each(() => '$run,')}}) {
      if (!fork()) { alarm(20); run(); fflush(stdout); _exit(0); }
      int status; wait(&status); printf(" ended %d\\n", status); fflush(stdout); } }`
  const [old, now] = await Promise.all(
    [0, 1].map(async (side) => {
      const header = `#pragma once\n${includes('functional', 'memory', 'vector')}${each((one) => one.header[side])}`
      const library = includes('rocfft/api.h', 'cstdio', 'cstring') + each((one) => one.library[side])
      const folder = scratch.folder({ 'rocfft/api.h': header, 'library.cc': library, 'program.cc': program })
      const built = await compile(folder, '-shared', '-fPIC', `-Wl,-soname,${SONAME}`, 'library.cc', '-o', SONAME)
      expect(built.messages).toBe('')
      const files = { [`usr/lib/${SONAME}`]: readFileSync(join(folder, SONAME)), 'usr/include/rocfft/api.h': header }
      const path = scratch.folder({ 'a.deb': debPackage({ name: 'librocfft0', version: `6.${side}-1`, files }) })
      return { folder, path, policy: policyFor({}) }
    }),
  )
  const [built, rebuilt, { findings }] = await Promise.all([
    compile(old.folder, 'program.cc', SONAME, '-Wl,-z,lazy', '-o', 'program'),
    compile(now.folder, '-fsyntax-only', 'program.cc'),
    diffPaths(old, now, { progress() {} }),
  ])
  expect(built.messages).toBe('')
  const [before, after] = await Promise.all(
    [old, now].map(async ({ folder }) =>
      (await run(old.folder, './program', [], { LD_LIBRARY_PATH: folder })).out.split('\n'),
    ),
  )
  expect(before.filter((line) => line.endsWith(' ended 0'))).toHaveLength(cases.length)

  // The details name only the first few of the changes that have one cause.
  const said = (severity: string) =>
    findings
      .flatMap((one) =>
        one.severity === severity
          ? [...one.details, ...(one.seen ?? []), ...(one.types.length > 0 ? [] : one.symbols)]
          : [],
      )
      .join('\n')
  const blocked = said('blocker')
  const warned = said('warning')
  return cases.map(({ what, header }, at) => {
    const prefix = prefixOf(at)
    const fails = new RegExp(`^${prefix}:.* error: `, 'm').test(rebuilt.messages)
    const truth = before[at] !== after[at] ? 'breaks' : fails ? 'stops a rebuild' : 'harmless'
    const ours = blocked.includes(prefix) ? 'breaks' : warned.includes(prefix) ? 'stops a rebuild' : 'harmless'
    return { what, header, truth, ours }
  })
}

test(
  'a change blocks if an old program misbehaves, and warns if it no longer compiles',
  { timeout: RUNS * 10_000 },
  async () => {
    const cases = fc.sample(headerCases, { seed: SEED, numRuns: RUNS })
    const results = []
    for (let at = 0; at < cases.length; at += BATCH) results.push(...(await judged(cases.slice(at, at + BATCH))))
    expect(results.filter(({ truth, ours }) => truth !== ours)).toEqual([])
    expect(new Set(results.map(({ truth }) => truth)).size).toBe(3)
  },
)
