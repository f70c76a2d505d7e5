// The scheduled jobs of docs/ci, each run on a fresh checkout and a fresh database as a runner gives them.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { scratchDatabase } from '@/test/support/database'
import { toolPath } from '@/test/support/tools'
import { BASH, pathWith, run } from '../gate/action'
import { newStore } from '../sources/harness'
import { serveFolder, status } from '../sources/mirror'
import { commit, debs, flatRepository, library } from '../sources/repositories'
import { lacks, scratch } from '../sources/tools'

const read = (path) => readFileSync(path, 'utf8')
const GITHUB = parse(read('docs/ci/github-pages.yml')).jobs.publish
const GITLAB = parse(read('docs/ci/gitlab-pages.yml')).pages
const STEP = GITHUB.steps.find(({ name }) => name === 'Pull and publish')
const SITE = 'https://example.org/dashboard'

test.skipIf(!toolPath('actionlint'))('actionlint accepts the workflow', async () => {
  const cwd = scratch.folder({})
  commit(cwd, 1, { '.github/workflows/pages.yml': read('docs/ci/github-pages.yml') })
  expect(await run(toolPath('actionlint'), [], { cwd })).toEqual({ code: 0, output: '' })
})

const FORGES = {
  GitHub: { script: STEP.run, always: { ROCM_PAGES_URL: SITE }, byHand: { ROCM_PAGES_MAY_START: 'true' } },
  GitLab: { script: GITLAB.script.join('\n'), always: { CI_PAGES_URL: SITE }, byHand: GITLAB.rules[1].variables },
}

test("GitHub's step sets what the test gives it", () => {
  expect(Object.keys(STEP.env)).toEqual(['DATABASE_URL', 'ROCM_PAGES_URL', 'ROCM_PAGES_MAY_START'])
})

test.skipIf(lacks('git')).for(Object.entries(FORGES))(
  '%s keeps the history from run to run, and publishes a blocked verdict and a failed pull',
  async ([, { script, always, byHand }], { skip }) => {
    // An older pg_dump refuses a newer server, and npm's build of Postgres has none.
    const { rows } = await (await newStore()).pool.query(`SELECT setting FROM pg_config WHERE name = 'BINDIR'`)
    if (!existsSync(join(rows[0].setting, 'pg_dump'))) skip()
    const served = join(scratch.folder({}), 'Zq7path')
    const mirror = await serveFolder(join(served, '..'))
    const origin = scratch.folder({})
    const source = {
      name: 'nightly',
      type: 'apt',
      url: '${MIRROR}',
      suite: './',
      trusted: true,
      distro: 'd',
      release: 'r',
    }
    const git = commit(origin, 1, { 'rocm-health.yaml': stringify({ sources: [source] }) })
    // Where the job has installed the package.
    const modules = scratch.folder({ 'rocm-health/docs/ci/pages.sh': read('docs/ci/pages.sh') })
    const PATH = `${scratch.folder({ npm: `#!/bin/sh\necho ${modules}\n` })}:${rows[0].setting}:${pathWith(scratch)}`

    async function job(variables = {}) {
      const cwd = scratch.folder({})
      git('clone', '--quiet', '--depth', '1', `file://${origin}`, cwd)
      const { url, drop } = await scratchDatabase()
      onTestFinished(drop)
      const MIRROR = `${mirror.url.replace('//', '//Zq7user:Zq7password@')}/Zq7path?key=Zq7key`
      const env = { ...process.env, PATH, MIRROR, DATABASE_URL: url, ...always, ...variables }
      const ended = await run('bash', [...BASH, script], { cwd, env })
      const file = (name) => read(join(cwd, 'public/api/v1/distros/d/releases/r', name))
      return { ...ended, file, has: (name) => existsSync(join(cwd, name)) }
    }

    flatRepository(served, debs(library('rocfft', '1.0')))
    const early = await job()
    expect([early.code, early.output, early.has('public')]).toEqual([2, expect.stringContaining('by hand'), false])
    const closed = await job({ ...byHand, ROCM_HEALTH_READS: 'token' })
    expect([closed.code, String(git('branch', '--list', 'rocm-health-state'))]).toEqual([2, ''])
    const first = await job(byHand)
    expect(first.output).toContain('a new history begins')
    expect(first, first.output).toMatchObject({ code: 0 })
    expect([JSON.parse(first.file('readiness.json')).verdict, first.has('pull-failed')]).toEqual(['ready', false])

    flatRepository(served, debs(library('rocfft', '2.0', ['gfx1030'])))
    const second = await job({ ROCM_PAGES_WARN_MB: '0' })
    expect([first, second].map(({ output }) => output.includes('::warning::The state takes'))).toEqual([false, true])
    expect(second, second.output).toMatchObject({ code: 0 })
    expect(JSON.parse(second.file('readiness.json'))).toMatchObject({ verdict: 'blocked', snapshot: { id: 2 } })

    expect(second.output).toContain('keeps every snapshot for 30 days, and then the last of each month')

    commit(origin, 2, { 'rocm-health.yaml': stringify({ sources: [source], retention: { days: 400, older: 'none' } }) })
    mirror.faults.set(/./, status(404))
    const third = await job()
    expect(third.output).toContain('keeps every snapshot for 400 days, and then only those in use')
    expect([third.code, third.has('pull-failed')]).toEqual([0, true])
    expect(third.file('badge.svg')).toContain('blocked (stale)')
    expect(third.file('feed.atom')).toContain(
      `${SITE}/readiness.html?distro=d&#38;release=r&#38;snapshot=2&#38;finding=target-lost`,
    )
    expect(mirror.downloads()).toHaveLength(3)
    const dump = scratch.file('dump', git('show', 'rocm-health-state:dump.aaa'))
    const { output: state } = await run(join(rows[0].setting, 'pg_restore'), ['--file', '-', dump], {})
    expect(state).toContain('404 Not Found')
    expect(state).not.toMatch(/Zq7|COPY public."(Token|Session)"/)
    expect(String(git('rev-list', '--count', 'rocm-health-state'))).toBe('1\n')
  },
)
