import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { partial } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { dpkg, rpm } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'

const files = { 'usr/bin/roc-obj': 'text' }
const old = (more = {}) => packed('hipcc', { version: '1', files, ...more })
const kinds = (after, before) => findings('path-taken-over', after, before).map(({ kind }) => kind)

test('names the old owner, in a partial release too, and says what to declare', async () => {
  expect(findings('path-taken-over', partial([await packed('hip-utils', { files })]), [await old()])).toMatchObject([
    {
      severity: 'blocker',
      items: ['usr/bin/roc-obj'],
      remedy: 'Declare in hip-utils `Replaces` and `Breaks` on `hipcc (<= 1)`.',
    },
  ])
})

test('spares a diversion, a path that both still ship, and another format', async () => {
  const control = { preinst: 'dpkg-divert --add --rename --divert /usr/bin/roc-obj.real /usr/bin/roc-obj' }
  expect(kinds([await packed('hip-utils', { files, control })], [await old()])).toEqual([])
  expect(kinds([await packed('hip-utils', { files }), await old()], [await old()])).toEqual([])
  expect(kinds([await packed('hip-utils', { files, format: 'rpm' })], [await old()])).toEqual([])
})

test('in a partial release, an Obsoletes that falls short blocks', async () => {
  const build = await packed('hip-utils', { files: { 'usr/bin/roc-obj': 'other text' }, format: 'rpm' })
  const taker = (...obsoletes) => partial([{ ...build, relations: { ...build.relations, obsoletes } }])
  const before = [await old({ format: 'rpm' })]
  expect(kinds(taker('hipcc < 1'), before)).toEqual(['refused'])
  expect(kinds(taker(), before)).toEqual(['refused-alone'])
})

test.each([
  ['wheel', { hipcc: 'hip-utils' }, ['lost']],
  ['wheel', { 'hip-utils': 'hipcc' }, []],
  ['wheel', {}, ['may-be-lost']],
  ['arch', {}, []],
])('in a %s with the dependencies %j, a move is %j', async (format, needs, expected) => {
  const made = (name, more) =>
    packed(name, { format, version: '2', fields: needs[name] && { Depends: needs[name] }, ...more })
  expect(kinds([await made('hipcc'), await made('hip-utils', { files })], [await old({ format })])).toEqual(expected)
})

const bound = fc.tuple(fc.constantFrom('<', '<=', '=', '>=', ''), fc.constantFrom('1', '1.5', '2', '2~rc', '1:0'))
const some = (fields) => fc.dictionary(fc.constantFrom(...fields), bound, { maxKeys: 2 })

const MANAGERS = [
  {
    name: 'dpkg',
    manager: dpkg,
    runs: 25,
    fields: ['Replaces', 'Breaks', 'Conflicts'],
    spell: (name, [sign, version]) => (sign ? `${name} (${sign === '<' ? '<<' : sign} ${version})` : name),
    refusal: /trying to overwrite/,
  },
  {
    name: 'rpm',
    manager: rpm,
    runs: 6,
    fields: ['Obsoletes', 'Provides'],
    spell: (name, [sign, version]) => (sign ? `${name} ${sign} ${version}` : name),
    refusal: /conflicts with file from/,
  },
]

for (const { name, manager, runs, fields, spell, refusal } of MANAGERS)
  test.skipIf(!manager.isHere)(`finds a takeover where ${name} refuses one`, { timeout: 900_000 }, async () => {
    const content = fc.constantFrom('one', 'two', 'three', { symlink: 'libx.so.1' })
    const seen = new Set()
    const property = fc.asyncProperty(
      fc.record({
        version: fc.constantFrom('1', '1.5', '2~rc', '2'),
        contents: fc.tuple(content, content),
        stated: some(fields),
        target: fc.constantFrom('rocm-a', 'rocm-a', 'rocm-a', 'virtual'),
        path: fc.constantFrom('libx.so', 'libx.so', 'libx.so', 'liby.so'),
      }),
      async ({ version, contents, stated, target, path }) => {
        const scratch = scratchSpace()
        try {
          const relations = Object.entries(stated).map(([field, each]) => [field, spell(target, each)])
          const paths = [
            manager.make(scratch, {
              name: 'rocm-a',
              version,
              files: { 'libx.so': contents[0], a: 'a' },
              fields: { Provides: 'virtual' },
            }),
            manager.make(scratch, {
              name: 'rocm-b',
              version: '3',
              files: { [path]: contents[1] },
              fields: Object.fromEntries(relations),
            }),
          ]
          const [before, after] = await Promise.all(paths.map(async (each) => (await scanPaths([each])).builds))
          const { install } = manager.system(scratch)
          expect(install(paths[0])).toBeNull()
          // dpkg leaves a conflict to apt, which removes the old package first.
          const isRefused = refusal.test(install(paths[1]) ?? '')
          seen.add(isRefused)
          expect(kinds(after, before)).toEqual(isRefused ? ['refused'] : [])
        } finally {
          scratch.remove()
        }
      },
    )
    await fc.assert(property, seeded(runs))
    expect(seen.size).toBe(2)
  })

test.skipIf(!dpkg.isHere)('Replaces does not save a file that also moves from /lib to /usr/lib', async () => {
  const scratch = scratchSpace()
  const deb = (name, version, path, fields = {}) =>
    scratch.file('a.deb', debPackage({ name, version, architecture: 'all', files: { [path]: name }, fields }))
  const first = deb('hipcc', '1', 'lib/x')
  const next = deb('hipcc', '2', 'usr/lib/y')
  for (const field of ['Replaces', 'Conflicts']) {
    const taker = deb('hip-utils', '2', 'usr/lib/x', { [field]: 'hipcc (<< 2)' })
    const { area, install } = dpkg.system(scratch)
    mkdirSync(`${area}/../usr/lib`, { recursive: true })
    symlinkSync('usr/lib', `${area}/../lib`)
    install(first)
    const isPutOff = install(taker) !== null
    expect(install(next, ...(isPutOff ? [taker] : []))).toBeNull()
    const found = kinds((await scanPaths([next, taker])).builds, (await scanPaths([first])).builds)
    const isKept = existsSync(`${area}/../usr/lib/x`)
    expect([found, isKept]).toEqual(field === 'Replaces' ? [['aliased'], false] : [[], true])
  }
  scratch.remove()
})
