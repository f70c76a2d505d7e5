import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { library, program, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { stackOf } from '../stack'
import { loadOf } from './graph'

const scratch = scratchSpace()
afterAll(scratch.remove)

/** The file that each needed name leads to when `path` is loaded, or null. */
function loaded(builds, path) {
  const stack = stackOf(release(builds))
  const root = stack.consumers.find(({ file }) => file.path === path)!
  return Object.fromEntries(
    loadOf(stack, root).steps.map(({ name, library, isFound }) => [name, isFound ? library.file.path : null]),
  )
}

describe('the search', () => {
  const B = 'opt/x/lib/libb.so.1'
  const b = library('libb.so.1', { path: B })
  async function searchForB(tool, more = {}, others: object[] = []) {
    const binaries = [program('opt/x/bin/tool', { needed: ['libb.so.1'], ...tool }), b, ...others] as never
    return loaded([await packed('x', { binaries, ...more })], 'opt/x/bin/tool')
  }

  test.each([
    ['$ORIGIN/../lib', B],
    ['${ORIGIN}/../lib/', B],
    ['/opt/x/lib', B],
    ['$ORIGIN', null],
    ['opt/x/lib', null],
    ['$ORIGINAL/../lib', null],
  ])('by the run path %s finds %s', async (element, found) => {
    expect(await searchForB({ runpath: [element] })).toEqual({ 'libb.so.1': found })
  })

  test.each([
    ['/opt/x/lib/libb.so.1', B],
    ['$ORIGIN/../lib/libb.so.1', B],
    ['../lib/libb.so.1', null],
    ['/build/libb.so.1', null],
  ])('is not made for the path %s', async (name, found) => {
    expect(await searchForB({ needed: [name], runpath: ['/opt/x/lib'] })).toEqual({ [name]: found })
  })

  test.each([
    ['an RPATH is inherited', true, [], B],
    ['a RUNPATH is not', false, [], null],
    ["the library's own RUNPATH turns the RPATH off", true, ['/elsewhere'], null],
  ])('through a library: %s', async (_, isRunpathInherited, runpath, found) => {
    const a = library('liba.so.1', { path: 'opt/x/lib/liba.so.1', needed: ['libb.so.1'], runpath })
    const tool = { needed: ['liba.so.1'], runpath: ['$ORIGIN/../lib'], isRunpathInherited }
    expect(await searchForB(tool, {}, [a])).toEqual({ 'liba.so.1': a.path, 'libb.so.1': found })
  })

  test.each([
    ['a shipped file', { files: { 'etc/ld.so.conf.d/x.conf': '# X\n/opt/x/lib\n' } }, B],
    ['a file that ldconfig does not read', { files: { 'etc/ld.so.conf.d/x.txt': '/opt/x/lib\n' } }, null],
    ['a postinst', { postinst: 'P=/opt/x\necho "$P/lib" > /etc/ld.so.conf.d/x.conf\nldconfig\n' }, B],
    ["a postinst's comment", { postinst: '# echo /opt/x/lib > /etc/ld.so.conf.d/x.conf\n' }, null],
  ])('by ld.so.conf, with %s', async (_, more, found) => {
    expect(await searchForB({}, more)).toEqual({ 'libb.so.1': found })
  })

  test('ends in the default folders, and passes over another architecture', async () => {
    const usual = library('libb.so.1', { path: 'usr/lib/x86_64-linux-gnu/libb.so.1.0' })
    const foreign = library('libb.so.1', { path: 'opt/x/lib32/libb.so.1', architecture: 'i386' })
    expect(await searchForB({ runpath: ['/opt/x/lib32'] }, {}, [usual, foreign])).toEqual({ 'libb.so.1': usual.path })
    expect(await searchForB({ runpath: ['/opt/x/lib'] }, {}, [usual])).toEqual({ 'libb.so.1': B })
  })
})

const LD_SO = '/lib64/ld-linux-x86-64.so.2'

test.runIf(existsSync(LD_SO))('agrees with ld.so', async () => {
  const linked = (soname, needed, runpath?, tag = 'enable') =>
    hipLibrary({ soname, needed, runpath, linkFlags: [`--${tag}-new-dtags`] })
  const roots = {
    'top/librpath.so': linked('librpath.so', ['libmid.so'], '$ORIGIN/../mid:$ORIGIN/../low', 'disable'),
    'top/librunpath.so': linked('librunpath.so', ['libmid.so'], '$ORIGIN/../mid:$ORIGIN/../low'),
    'top/libcut.so': linked('libcut.so', ['libown.so'], '$ORIGIN/../mid:$ORIGIN/../low', 'disable'),
    'top/libboth.so': linked('libboth.so', ['libmid.so', 'libplain.so.1'], '${ORIGIN}/../mid:$ORIGIN/../linked'),
    'top/libfirst.so': linked('libfirst.so', ['libplain.so.1'], '$ORIGIN/../copy:$ORIGIN/../low'),
    'top/libslash.so': linked('libslash.so', ['$ORIGIN/../low/libplain.so.1', 'no/libplain.so.1'], '$ORIGIN/../low'),
  }
  const plain = hipLibrary({ soname: 'libplain.so.1' })
  const folder = realpathSync(
    scratch.folder({
      ...roots,
      'mid/libmid.so': linked('libmid.so', ['libplain.so.1']),
      'mid/libown.so': linked('libown.so', ['libplain.so.1'], '$ORIGIN'),
      'low/libplain.so.1.0': plain,
      'low/libplain.so.1': { symlink: 'libplain.so.1.0' },
      'copy/libplain.so.1': plain,
      linked: { symlink: 'low' },
    }),
  )
  const { builds } = await scanPaths([folder])
  const answers = Object.keys(roots).map((root) => {
    const { stdout } = spawnSync(LD_SO, [join(folder, root)], { env: { LD_TRACE_LOADED_OBJECTS: '1' } as never })
    const lines = String(stdout).split('\n')
    const files = lines.flatMap((line) => /(\/\S+) \(0x/.exec(line)?.[1] ?? []).filter((at) => at.startsWith(folder))
    const ours = Object.entries(loaded(builds, root))
    const theirs = {
      found: files.map((path) => relative(folder, realpathSync(path))),
      missing: lines.flatMap((line) => /(\S+) => not found/.exec(line)?.[1] ?? []),
    }
    expect(
      { found: ours.flatMap(([, path]) => path ?? []), missing: ours.flatMap(([name, path]) => (path ? [] : name)) },
      root,
    ).toEqual(theirs)
    return theirs.missing.length
  })
  expect(answers).toEqual([0, 1, 1, 0, 0, 1])
})
