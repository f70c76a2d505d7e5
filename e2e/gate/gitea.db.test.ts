import { chromium, expect as expectOn } from '@playwright/test'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { comment } from '@/cli/forges'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { createToken } from '@/lib/db/tokens'
import config from '@/playwright.config'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { GITEA, startGitea } from '../support/gitea'
import { rocmHealth, startServer } from '../support/product'
import { action, pathWith } from './action'
import { faultyPackage, fft, reportOf } from './inputs'

const BOTH = ['gfx1010', 'gfx1011']
const ONE = ['gfx1010']

// Gitea is slow to start, so every test that needs it is here.
describe.skipIf(!GITEA)('on a real Gitea', () => {
  let scratch, gitea, pull
  beforeAll(async () => {
    scratch = scratchSpace()
    gitea = await startGitea()
    pull = await gitea.openPullRequest()
  })
  afterAll(() => gitea?.stop().then(scratch.remove))

  /** Its trixie is blocked by a fault of its own. */
  async function blockedServer() {
    const store = await scratchStore()
    onTestFinished(() => store.close())
    const packages = scratch.folder({ 'librocfft0.deb': fft('6.1.2-1', BOTH), 'libextra1.deb': faultyPackage() })
    await ingestInto(store, { distro: 'debian', release: 'trixie' }, (known) => scanPaths([packages], known))
    const server = await startServer(['--no-worker'], { DATABASE_URL: store.url, ROCM_HEALTH_DATA: scratch.folder({}) })
    onTestFinished(async () => void (await server.stop()))
    return {
      url: server.url,
      ci: await createToken(store.db, 'ci', { scopes: ['candidates'], distro: 'debian' }),
      maintainer: await createToken(store.db, 'maintainer', { scopes: ['waivers'] }),
      verdict: async () =>
        (await (await fetch(`${server.api}/distros/debian/releases/trixie/readiness`)).json()).verdict,
    }
  }

  test('a pull request passes on a blocked release, fails when it loses a target, and passes once that is waived', async () => {
    const [server, request] = await Promise.all([blockedServer(), gitea.openPullRequest()])
    expect(await server.verdict()).toBe('blocked')
    const inputs = {
      server: server.url,
      token: server.ci,
      distro: 'debian',
      release: 'trixie',
      packages: 'out/*.deb',
      'forge-token': request.env.GITHUB_TOKEN,
    }
    const env = { ...request.env, PATH: pathWith(scratch) }
    const job = (bytes) => action(inputs, env, scratch.folder({ 'out/librocfft0.deb': bytes }))

    expect(await job(fft('6.1.2-2', BOTH))).toMatchObject({
      code: 0,
      output: expect.stringContaining('PASSED, BUT STILL BLOCKED'),
    })
    const posted = await request.comments()
    expect(posted).toMatchObject([{ user: { login: 'bot' }, body: expect.stringContaining('## Passed') }])
    const theComment = (text) => [{ id: posted[0].id, body: expect.stringMatching(text) }]

    const losing = fft('6.4.3-1', ONE)
    expect(await job(losing)).toMatchObject({ code: 1, output: expect.stringContaining('Edited the comment.') })
    expect(await request.comments()).toMatchObject(theComment(/## Failed[^]*gfx1011/))

    const browser = await chromium.launch(config.use.launchOptions)
    onTestFinished(() => browser.close())
    const page = await browser.newPage()
    const shown = expectOn.configure({ timeout: 60_000 })
    await page.goto(request.url)
    await page.locator(`#issuecomment-${posted[0].id} a[href^="${server.url}"]`).click()
    await shown(page.getByRole('heading', { name: 'Brings 1 new blocker' })).toBeVisible()
    await page.getByRole('button', { name: /no longer ships code for gfx1011/ }).click()
    await shown(page.getByText('Before: gfx1010, gfx1011')).toBeVisible()

    await page.getByRole('button', { name: 'Waive…' }).click()
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('Reason').fill('Upstream dropped it')
    const waiveWith = async (token) => {
      await dialog.getByLabel('Access token').fill(token)
      await dialog.getByRole('button', { name: 'Waive' }).click()
    }
    await waiveWith(server.ci)
    await shown(dialog.getByRole('alert')).toContainText('waivers')
    await waiveWith(server.maintainer)
    await shown(page.getByRole('heading', { name: /1 waived finding; the release is still blocked/ })).toBeVisible()

    expect((await job(losing)).code).toBe(0)
    expect(await request.comments()).toMatchObject(theComment(/## Passed[^]*Upstream.dropped.it/))
    expect(await server.verdict()).toBe('blocked')
  })

  test("a release's Markdown renders with its heading, findings and a link that leads back", async () => {
    const { url } = await blockedServer()
    const release = `${url}/api/v1/distros/debian/releases/trixie`
    const { snapshot, findings } = await (await fetch(`${release}/readiness`)).json()
    const { check } = findings[0]
    for (const brief of [true, false]) {
      const Text = await (await fetch(`${release}/readiness.md?check=${check}&brief=${brief}`)).text()
      const html = await gitea.api('POST', `${gitea.repo}/markup`, { Text, Mode: 'comment' })
      expect(html).toMatch(/<h2[^>]*>Blocked: debian trixie/)
      expect(html.match(/(?<=<strong>)[\w-]+/g)).toEqual([check])
      const link = /href="([^"]*)"[^>]*>Open the evidence/.exec(html)[1].replaceAll('&amp;', '&')
      const query = { distro: 'debian', release: 'trixie', check, snapshot: String(snapshot.id) }
      expect(Object.fromEntries(new URL(link).searchParams)).toEqual(query)
      expect(html.includes('<details')).toBe(!brief)
      expect(html).not.toMatch(/\*\*|\\|&lt;details/)
    }
  })

  test('a token that cannot write changes neither the exit code nor the comment', async () => {
    const older = scratch.file('old.deb', fft('6.1-1', BOTH))
    const push = (path, env = {}) =>
      rocmHealth(['diff', older, path, '--fail-on', 'new', '--comment'], { ...pull.env, ...env })
    expect(await push(older)).toMatchObject({ code: 0, stderr: expect.stringContaining('Posted a comment.') })
    const readOnly = { GITHUB_TOKEN: await gitea.tokenWith('read:issue', 'read:user') }
    expect(await push(scratch.file('new.deb', fft('6.4-1', ONE)), readOnly)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^FAILED/),
      stderr: expect.stringMatching(/No comment was posted\. Gitea or Forgejo answered 403.*write:issue/),
    })
    expect(await pull.comments()).toMatchObject([{ body: expect.stringContaining('## Passed') }])
  })

  test("two gates keep a comment each, and someone else's copy is left alone", async () => {
    await comment(reportOf('Of sid'), 'debian/sid', pull.env)
    const { id, body } = (await pull.comments()).at(-1)
    await gitea.api('POST', `${pull.path}/comments`, { body })
    await gitea.api('DELETE', `${gitea.repo}/issues/comments/${id}`)
    const forgejo = { ...pull.env, GITEA_ACTIONS: '', FORGEJO_ACTIONS: 'true' }
    const told = []
    for (const [message, key] of [
      ['Of sid', 'sid'],
      ['Of trixie', 'trixie'],
      ['Of sid again', 'sid'],
      ['Of trixie', 'trixie'],
    ])
      told.push(await comment(reportOf(message), `debian/${key}`, forgejo))
    expect(told).toEqual([
      'Posted a comment.',
      'Posted a comment.',
      'Edited the comment.',
      'The comment is up to date.',
    ])
    expect((await pull.comments()).slice(-3)).toMatchObject([
      { user: { login: 'packager' }, body },
      { user: { login: 'bot' }, body: expect.stringContaining('Of sid again') },
      { user: { login: 'bot' }, body: expect.stringContaining('Of trixie') },
    ])
  })

  test("a package's text renders as text", async () => {
    const [{ sha }] = await gitea.api('GET', `${gitea.repo}/commits`)
    const texts = ['@packager', '#1', '!1', 'packager/rocm#1', sha, 'http://127.0.0.1/a', 'a@example.org']
    texts.push(':smile:', '<b>bold</b>', '[a](/b)', '![a](/b)', '**strong**', '$x$', '`code`')
    const render = (text) => gitea.api('POST', `${gitea.repo}/markup`, { Text: text, Mode: 'comment' })
    const markup = (html) => html.replaceAll(/<\/?p[^>]*>/g, '').includes('<')
    const plain = await Promise.all(texts.map(async (text) => (markup(await render(`a ${text} b`)) ? [] : text)))
    expect(plain.flat(), 'each text is markup when it is not escaped').toEqual([])

    const tagsOf = async (text) => {
      await comment({ ...reportOf(text), subject: text, cautions: [text] }, 'text', pull.env)
      return (await render((await pull.comments()).at(-1).body)).match(/<\/?\w+/g)
    }
    expect(await tagsOf(`${texts.join(' ')} \`\`\` </details>`)).toEqual(await tagsOf('harmless'))
  })
})
