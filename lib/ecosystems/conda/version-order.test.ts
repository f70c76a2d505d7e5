import { execFileSync } from 'node:child_process'
import { afterAll } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { succeeds, testVersionOrder } from '@/test/support/version-oracle'
import { compareCondaVersions } from './version-order'

const scratch = scratchSpace()
afterAll(scratch.remove)

/** micromamba lists a package's builds newest first. With two build numbers for each version, equal versions interleave. */
function micromamba(pairs) {
  const records = [...new Set(pairs.flat())].flatMap((version, at) =>
    [0, 1].map((number) => [
      `a-${at}-${number}.tar.bz2`,
      { name: 'a', version, build: `${at}_${number}`, build_number: number },
    ]),
  )
  const folder = scratch.folder({ 'noarch/repodata.json': JSON.stringify({ packages: Object.fromEntries(records) }) })
  const flags = '--no-rc --no-env --offline --override-channels --platform noarch --json'.split(' ')
  const output = execFileSync(
    'micromamba',
    ['search', ...flags, '-r', `${folder}/root`, '-c', `file://${folder}`, 'a'],
    {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  )
  const places = new Map(JSON.parse(output).result.pkgs.map((each, at) => [`${each.version} ${each.build_number}`, at]))
  const isNewer = (a, b) => places.get(`${a} 0`) < places.get(`${b} 1`)
  return pairs.map(([a, b]) => Number(isNewer(a, b)) - Number(isNewer(b, a)))
}

testVersionOrder(compareCondaVersions, {
  examples: `0.4.1.rc < 0.4.1 < 0.5a1 < 0.5b3 < 0.5C1 < 0.5 < 0.960923 < 1.1dev1 < 1.1_ < 1.1a1 < 1.1.0dev1 < 1.1.a1 < 1.1.0rc1
    < 1.1 = 0!1.1.0 < 1.1+2 < 1.1.0post1 < 1.1post1 < 1996.07.12 < 1!0.4.1`,
  generated: /^([01]!)?[01]([._]?(0|1|9|a|RC|dev|post)){0,4}(\+[01a](\.[01a])?)?$/,
  oracle: succeeds('micromamba', '--version') ? micromamba : null,
})
