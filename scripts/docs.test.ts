import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { policyFor } from '@/lib/abi/policy'
import { parsePolicy } from '@/lib/verdict/policy-file'
import { checksReference } from './checks-reference'

const read = (path) => readFileSync(path, 'utf8')

test('the page of checks is current', () => {
  expect(read('docs/checks.md')).toBe(checksReference())
})

test("the manual's policy example is a valid policy", async () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(read('docs/policy.md'))
  const policy = await parsePolicy(example, 'example', async (name) => ({ name, library: null, entries: [] }))
  expect(policyFor(policy, 'bookworm').targets).toEqual(['gfx900', 'gfx906', 'gfx1030'])
})

test('every link between pages leads somewhere, and the README lists every page', () => {
  const pages = readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`)
  const links = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
  )
  expect(links.filter((path) => !existsSync(path))).toEqual([])
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
})
