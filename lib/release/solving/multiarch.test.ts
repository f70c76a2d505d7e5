import { spawnSync } from 'node:child_process'
import { Readable } from 'node:stream'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { parsePackages } from '@/ingest/sources/apt/parse'
import { scratchSpace } from '@/test/fixtures/files'
import { findings, release } from '@/test/support/facts'
import { aptIn } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'
import { notInstallable, pulled, related } from '@/test/support/related'
import { isExpected } from '@/test/support/version-oracle'
import { forArchitecture } from '../architecture'

const scratch = scratchSpace()
afterAll(scratch.remove)

const messages = (facts) => findings('uninstallable', facts).map(({ message }) => message)
const user = (...depends) => related('rocminfo', { depends })
const small = (title, stated = {}) => related(title, { architecture: 'i386', ...stated })

test('a dependency on another architecture needs a package of it', () => {
  const builds = [user('rocm-core:i386'), related('rocm-core')]
  expect(messages(builds)).toEqual([
    'rocminfo cannot be installed: it needs rocm-core:i386, which nothing in the release provides.',
  ])
  expect(messages(release(builds, {}, { complete: false }))).toEqual([])
  expect(messages([user('libc6:i386')])).toEqual([])
  expect(messages([user('rocm-core:i386', 'rocm-core'), related('rocm-core'), small('rocm-core')])).toEqual([
    expect.stringContaining('rocm-core at both 1 for i386 and 1 for x86_64'),
  ])
})

test("one architecture's answer keeps what it needs of another", () => {
  const builds = [
    user('rocm-core:i386'),
    small('rocm-core', { depends: ['hsa-rocr'] }),
    small('hsa-rocr'),
    small('rocfft'),
  ]
  const part = forArchitecture(release(builds), 'x86_64')
  expect(part.builds.map(({ name }) => name)).toEqual(['rocminfo', 'rocm-core', 'hsa-rocr'])
  expect(messages(part)).toEqual([])
})

/** Small releases in one index. Only `rocm-aN` of each is asked for. */
function indexOf(count, marks, qualifiers) {
  const one = (...values) => fc.constantFrom(...values)
  const term = (names) =>
    fc.tuple(one(...names), one('', '', ...qualifiers), one('', '', '', ' (>= 2)')).map((all) => all.join(''))
  const stanza = (name, architectures, multiArch, later) =>
    fc.record({
      Package: one(name),
      Version: one('2', '2', '2', '1'),
      Architecture: one(...architectures),
      'Multi-Arch': one(...multiArch),
      Depends: later[0] ? fc.array(term(later), { minLength: Number(later.length > 2), maxLength: 2 }) : one([]),
      Conflicts: fc.oneof(
        one([]),
        one([]),
        one([]),
        term(NAMES.slice(1)).map((each) => [each.replace(':any', '')]),
      ),
    })
  const NAMES = ['rocm-a@', 'rocm-b@', 'rocm-c@', 'd@']
  const stanzas = NAMES.flatMap((name, at) => [
    stanza(name, at === 0 ? ['amd64'] : ['amd64', 'amd64', 'all'], marks, NAMES.slice(at + 1)),
    at === 0 ? one(null) : fc.option(stanza(name, ['i386'], ['same', 'same', 'no'], NAMES.slice(at + 1))),
  ])
  return fc
    .sample(fc.tuple(...stanzas), seeded(count))
    .flatMap((all, number) =>
      all.filter(Boolean).map((each) => {
        const mark = each.Architecture === 'all' && each['Multi-Arch'] === 'same' ? 'no' : each['Multi-Arch']
        const file = { Filename: `${each.Package}_${each.Architecture}`, Size: '1', SHA256: 'a'.repeat(64) }
        return Object.entries({ ...each, ...file, 'Multi-Arch': mark })
          .flatMap(([key, value]) => (value.length > 0 ? `${key}: ${value}\n`.replaceAll('@', number) : []))
          .join('')
      }),
    )
    .join('\n')
}

async function expectAgreement(index, isRefused) {
  const parse = (wants) => parsePackages(Readable.from(Buffer.from(index)), wants)
  const facts = await pulled(parse, { format: 'deb' }, await parse((name) => name.startsWith('rocm-')))
  const indexes = facts.indexes.map((each) => ({ ...each, extent: 'distro' }))
  const roots = (titles) => titles.flatMap((title) => /^rocm-a\d+/.exec(title) ?? []).sort()
  const asked = roots(facts.builds.map(({ name }) => name))
  const refused = asked.filter(isRefused)
  expect(roots(notInstallable({ ...facts, indexes }))).toEqual(refused)
  expect(refused.length / asked.length).toBeGreaterThan(0.1)
  expect(refused.length / asked.length).toBeLessThan(0.9)
}

test.skipIf(!isExpected('apt-get', '--version'))('qualifiers agree with apt', { timeout: 600_000 }, async () => {
  const index = indexOf(60, ['same', 'same', 'no', 'foreign', 'allowed'], [':i386', ':i386', ':amd64', ':any'])
  const apt = aptIn(scratch, { Packages: index }, 'APT::Architectures { "amd64"; "i386"; };')
  await expectAgreement(index, (name) => !apt('--simulate', 'install', name))
})

// It lets any package meet `:any`, and one that is `Multi-Arch: foreign` meet every qualifier. apt and dpkg do neither.
test.skipIf(!isExpected('dose-distcheck', '--version'))('qualifiers agree with dose-distcheck', async () => {
  const index = indexOf(200, ['same', 'same', 'no'], [':i386', ':i386', ':amd64'])
  const flags = ['--deb-native-arch=amd64', '--deb-foreign-archs=i386', '-f']
  const { stdout } = spawnSync('dose-distcheck', [...flags, `deb://${scratch.file('Packages', index)}`], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  await expectAgreement(index, (name) => stdout.includes(`package: ${name}\n`))
})
