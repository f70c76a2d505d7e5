import { lstatSync, readlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { factSet } from '@/lib/facts/fact-set'
import { scratchSpace } from '@/test/fixtures/files'
import { AREA, dpkg, rpm } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'
import { upgrade } from './transaction'

const NAMES = ['a', 'b', 'c.conf', 'dir', 'dir/d', 'old', 'new', 'both']
const path = fc.constantFrom(...NAMES).map((name) => `"$P/${name}"`)
const plain = fc.constantFrom('a', 'b', 'c.conf').map((name) => `$P/${name}`)
const using = (part, ...forms) =>
  fc.tuple(part, fc.constantFrom(...forms)).map(([one, form]) => form.replaceAll('@', () => one))

const command = fc.oneof(
  {
    weight: 3,
    arbitrary: using(
      plain,
      'echo x > @',
      'touch @',
      'ln -sfn both @',
      'ln -s new @',
      'echo x | tee @ >/dev/null',
      'cp "$P/both" @ || true',
      'rm -f @',
      'rm @',
    ),
  },
  {
    weight: 2,
    arbitrary: using(
      path,
      'rm -rf @',
      '[ ! -e @ ] || rm -r @',
      'F=@; rm -rf "${F}"',
      'for f in @ "$P/b"; do rm -rf "$f"; done',
    ),
  },
  fc.constantFrom(
    'mkdir -p "$P/dir" && touch "$P/dir/d"',
    'mkdir "$P/dir"',
    'rm -f "$P"/*.conf',
    'exit 0',
    'set -e',
    'cd "$P" && rm -f b',
    'find "$P" -name "*.conf" -delete',
    'find "$P" -type l -name a -exec rm -f {} +',
    'true',
  ),
)

function scriptFor(words, conditions) {
  const word = fc.constantFrom(...words)
  const condition = fc.oneof(
    using(word, '[ "$1" = @ ]', 'test "$1" != "@"', '! [ "${1:-none}" = @ ]', '[ "$1" = @ -o -n "$2" ]'),
    using(path, '[ -e @ ]', '[ -f @ ]', '[ ! -L @ ]', '[ -d @ ]'),
    fc.constantFrom('command -v ls >/dev/null', ...conditions),
  )
  const { block } = fc.letrec((tie) => ({
    block: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')),
    statement: fc.oneof(
      { maxDepth: 2 },
      command,
      fc.tuple(condition, tie('block'), tie('block')).map(([is, a, b]) => `if ${is}; then\n${a}\nelse\n${b}\nfi`),
      fc.tuple(condition, fc.constantFrom('&&', '||'), command).map(([is, joint, a]) => `${is} ${joint} { ${a}; }\n:`),
      fc
        .tuple(word, word, tie('block'), command)
        .map(([x, y, a, b]) => `case "$1" in\n${x}|${y})\n${a}\n;;\n*) ${b} ;;\nesac`),
      fc.tuple(condition, command).map(([is, a]) => `f() { ${is} || return 0; ${a}; }\nf "$@"`),
    ),
  }))
  return block
}

const MANAGERS = [
  {
    name: 'dpkg',
    manager: dpkg,
    runs: 15,
    hooks: ['preinst', 'postinst', 'prerm', 'postrm'],
    script: scriptFor(
      ['install', 'upgrade', 'configure', 'remove'],
      ['[ -z "$2" ]', '[ "$1" == configure ]', '[[ -n $1 ]]', 'dpkg --compare-versions "$2" lt-nl 2'],
    ),
  },
  {
    name: 'rpm',
    manager: rpm,
    runs: 6,
    hooks: ['%pre', '%post', '%preun', '%postun', '%posttrans'],
    script: scriptFor(['0', '1', '2'], ['[ $1 -eq 0 ]', '[ "$1" -ge 1 ]', '[ $1 -gt 1 ]', '(( $1 == 0 ))']),
  },
]

for (const { name, manager, runs, hooks, script } of MANAGERS)
  test.skipIf(!manager.isHere)(
    `what is said to be sure after an upgrade is what ${name} leaves`,
    { timeout: 900_000 },
    async () => {
      const scripts = fc.record(Object.fromEntries(hooks.map((hook) => [hook, script])), { requiredKeys: [] })
      let decided = 0
      const property = fc.asyncProperty(scripts, scripts, async (before, after) => {
        const scratch = scratchSpace()
        try {
          const paths = [
            manager.make(scratch, { name: 'rocm-a', version: '1', files: { old: 'x', both: 'x' }, scripts: before }),
            manager.make(scratch, { name: 'rocm-a', version: '2', files: { new: 'x', both: 'y' }, scripts: after }),
          ]
          const builds = await Promise.all(paths.map(async (each) => (await scanPaths([each])).builds[0]))
          const [old, next] = builds.map((build) => ({ ...build, hooks: build.installation.scripts.hooks }))
          const { files, failures, isFollowed } = upgrade(old, next)
          const { area, install } = manager.system(scratch)
          if (install(paths[0])) return
          const complaint = install(paths[1])
          expect(isFollowed).toBe(true)
          if (failures.some(({ isFatal }) => isFatal)) expect(complaint).not.toBeNull()
          if (complaint) return
          for (const each of NAMES) {
            const { exists = null, kind, text } = files.get(`${AREA}/${each}`) ?? {}
            if (exists === null) continue
            decided++
            expect([each, Boolean(lstatSync(`${area}/${each}`, { throwIfNoEntry: false }))]).toEqual([each, exists])
            if (exists && kind === 'link' && !text.includes('\0')) expect(readlinkSync(`${area}/${each}`)).toBe(text)
          }
        } finally {
          scratch.remove()
        }
      })
      await fc.assert(property, seeded(runs))
      expect(decided).toBeGreaterThan(runs)
    },
  )

test('a script that may fail leaves in doubt what its fallback would undo', () => {
  const scripted = (postrm) => ({
    format: 'deb',
    name: 'rocm-a',
    version: '1',
    installation: { files: factSet([]), symlinks: [] },
    hooks: [{ name: 'postrm', interpreter: '/bin/sh', text: postrm, environment: {} }],
  })
  const after = (postrm) => upgrade(scripted(postrm), scripted('rm -f /a')).files.get('/a').exists
  expect(after('ln -s b /a')).toBeNull()
  expect(after('ln -sf b /a; exit 0')).toBe(true)
})
