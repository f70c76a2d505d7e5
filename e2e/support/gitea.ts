import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { freePort } from '@/lib/db/postgres/cluster'
import { serviceUser } from '@/lib/db/postgres/programs'
import { toolPath } from '@/test/support/tools'
import { NO_CI } from './forge-jobs'

export const GITEA = toolPath('gitea')

/** Less than a hook's time, so that a Gitea that never answers is still stopped. */
const START_MS = 90_000
const OWNER = 'packager'
const PASSWORD = 'only-on-loopback'

/** Nothing in it reaches beyond loopback: no update check, avatars or mail. */
function settings(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Error
`
}

/** A real Gitea on loopback, with the repository `packager/rocm` and a user `bot` for CI jobs. */
export async function startGitea() {
  if (!GITEA) throw new Error('Gitea is not installed. `npm test` installs it')
  const folder = mkdtempSync(join(tmpdir(), 'rocm-health-gitea-'))
  const config = join(folder, 'app.ini')
  const port = await freePort()
  const user = serviceUser(folder)
  writeFileSync(config, settings(folder, port))
  if (user) for (const path of [folder, config]) chownSync(path, user.uid, user.gid)
  const options = {
    ...user,
    cwd: folder,
    env: { ...process.env, ...NO_CI, HOME: folder, USER: '', PATH: `${dirname(GITEA)}:${process.env.PATH}` },
  }
  const child = spawn(GITEA, ['web', '--config', config], { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  const ended = once(child, 'exit')
  let log = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk))
  const url = `http://127.0.0.1:${port}`

  async function stop(): Promise<void> {
    child.kill('SIGKILL')
    await ended
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  }

  /** Calls the API as a user, by default the repository's owner. */
  async function api(method: string, path: string, body?: object, as: string = OWNER) {
    const headers = { authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`, 'content-type': 'application/json' }
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`)
    return response.headers.get('content-type')?.includes('json') ? response.json() : response.text()
  }

  let serial = 0
  const repo = `/repos/${OWNER}/rocm`
  const tokenWith = async (...scopes: string[]): Promise<string> =>
    (await api('POST', '/users/bot/tokens', { name: `ci-${serial++}`, scopes }, 'bot')).sha1

  async function setUp(program: string): Promise<string> {
    const isUp = (): Promise<boolean> =>
      fetch(`${url}/api/healthz`).then(
        ({ ok }) => ok,
        () => false,
      )
    const deadline = Date.now() + START_MS
    while (!(await isUp())) {
      if (child.exitCode !== null || Date.now() > deadline) throw new Error(`Gitea did not start:\n${log}`)
      await sleep(100)
    }
    const owner = ['--username', OWNER, '--password', PASSWORD, '--email', `${OWNER}@example.org`, '--admin']
    await promisify(execFile)(program, ['admin', 'user', 'create', '--config', config, ...owner], options)
    const bot = { username: 'bot', password: PASSWORD, email: 'bot@example.org', must_change_password: false }
    await api('POST', '/admin/users', bot)
    await api('POST', '/user/repos', { name: 'rocm', auto_init: true, default_branch: 'main' })
    return tokenWith('write:issue', 'read:user')
  }
  const token = await setUp(GITEA).catch((error: unknown) => stop().then(() => Promise.reject(error)))

  /** Opens a pull request. `env` is what Gitea's runner gives a job for it. */
  async function openPullRequest() {
    const branch = `change-${serial++}`
    await api('POST', `${repo}/contents/${branch}`, { new_branch: branch, content: btoa(branch) })
    const pull = await api('POST', `${repo}/pulls`, { head: branch, base: 'main', title: branch })
    const event = join(folder, `${branch}.json`)
    writeFileSync(event, JSON.stringify({ number: pull.number, pull_request: pull }))
    const path = `${repo}/issues/${pull.number}`
    return {
      number: pull.number as number,
      url: pull.html_url as string,
      path,
      env: {
        ...NO_CI,
        GITEA_ACTIONS: 'true',
        GITHUB_ACTIONS: 'true',
        GITHUB_SERVER_URL: url,
        GITHUB_API_URL: `${url}/api/v1`,
        GITHUB_REPOSITORY: `${OWNER}/rocm`,
        GITHUB_EVENT_PATH: event,
        GITHUB_TOKEN: token,
      },
      comments: (): Promise<{ id: number; body: string; user: { login: string } }[]> => api('GET', `${path}/comments`),
    }
  }
  return { url, repo, api, tokenWith, openPullRequest, stop }
}
