import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { stepsOf } from '@/e2e/manual/steps'
import { policyFor } from '@/lib/policy'
import { parsePolicy } from '@/lib/verdict/policy-file'
import { GENERATED_PAGES } from './docs'

const read = (path) => readFileSync(path, 'utf8')

test.each(Object.entries(GENERATED_PAGES))('%s is what `npm run docs` writes', async (page, generate) => {
  expect(read(page)).toBe(await generate())
})

test("the manual's policy example is a valid policy", async () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(read('docs/policy.md'))
  const policy = await parsePolicy(example, 'example', async (name) => ({ name, library: null, entries: [] }))
  expect(policyFor(policy, 'bookworm').targets).toEqual(['gfx900', 'gfx906', 'gfx1030'])
})

const PAGES = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`)

const proseOf = (page) => read(page).replaceAll(/^ *```[^]*?^ *```/gm, '')

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )

test('every link between pages leads to a file, and to a heading if it names one', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', ...PAGES].flatMap((page) =>
    [...proseOf(page).matchAll(/]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
})

test('the README lists every page', () => {
  expect(PAGES.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
})

// e2e/manual runs the guides, except for the two on the sample, which e2e/api/sample.db.test.ts runs.
test('only these blocks of the guides are not run', () => {
  const [table] = /^\| Guide[^]*?\n\n/m.exec(read('README.md'))
  const reasons = [...table.matchAll(/]\((.*?)\)/g)].map(([, page]) => [
    page,
    stepsOf(read(page)).flatMap((step) => (step.kind === 'not-run' ? step.reason : [])),
  ])
  expect(Object.fromEntries(reasons)).toEqual({
    'docs/getting-started.md': ['scripts/check-install.sh installs the program'],
    'docs/follow-a-distro.md': [],
    'docs/findings.md': [],
    'docs/doctor.md': [],
    'docs/operation.md': [
      'it needs a Postgres administrator',
      'it needs systemd',
      'the test of sign-in runs it in nginx',
    ],
    'docs/recipes.md': [],
    'docs/ship-a-binary.md': [],
  })
})
