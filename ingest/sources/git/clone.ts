import { spawn } from 'node:child_process'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { buffer, text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { sum } from '@/lib/collections'
import { InputError, messageOf } from '@/lib/errors'
import { killGroup } from '../process-group'
import { LEAST_RATE, TOO_SLOW } from '../transport/pace'
import { withoutUrl } from '../transport/without-url'

const TIP = 'refs/heads/pulled'
/** A server may take this many timeouts to make its pack, during which it sends next to nothing. */
const TIMEOUTS_TO_START = 10

interface RunOptions {
  config?: object
  /** Git and the server quote it, whole or in part, when they complain. */
  url?: string
  /** Ends whatever is left of git. */
  over?: AbortSignal
  detached?: boolean
}

/** A bare copy of one branch, kept between pulls so that only new commits are fetched. */
export class Clone {
  constructor(
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives the branch's newest commit. The URL is passed in the environment, and so is never written to the copy. */
  async update(url: string, branch: string, timeout: number): Promise<string> {
    await mkdir(this.folder, { recursive: true })
    // A git that was killed leaves locks, which would stop every later fetch, and half-received packs.
    const leftovers = (await readdir(this.folder, { recursive: true })).filter((path) => /\.lock$|\btmp_/.test(path))
    for (const path of leftovers) await rm(join(this.folder, path), { recursive: true, force: true })
    await this.output('init', '--bare', '--quiet', '--template=')
    const config = {
      'remote.origin.url': url,
      'http.lowSpeedLimit': '1',
      'http.lowSpeedTime': String(timeout),
      // A pack then grows on the disk as it arrives.
      'fetch.unpackLimit': '1',
      'gc.autoDetach': 'false',
    }
    const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', 'origin', `+${branch}:${TIP}`]
    // Git's HTTP helper would outlive it, so it gets a process group. That would take the terminal from ssh.
    const detached = /^https?:/i.test(url)
    const over = new AbortController()
    try {
      await Promise.race([
        this.run(fetch, buffer, { config, url, over: over.signal, detached }),
        this.failIfSlow(timeout, over.signal),
      ])
    } finally {
      over.abort()
    }
    return (await this.output('rev-parse', TIP)).toString().trim()
  }

  output(...args: string[]): Promise<Buffer> {
    return this.run(args, buffer)
  }

  eachLine(args: string[], visit: (line: string) => void): Promise<void> {
    return this.run(args, async (input) => {
      for await (const line of createInterface({ input })) visit(line)
    })
  }

  /** Git's own least rate holds for HTTP alone, and for each request by itself. Here each byte stored buys time. */
  private async failIfSlow(timeout: number, signal: AbortSignal): Promise<never> {
    const before = await this.size()
    let most = before
    for (let timeouts = 1; ; timeouts++) {
      await sleep(timeout * 1000, undefined, { signal })
      most = Math.max(most, await this.size())
      const due = (timeouts - TIMEOUTS_TO_START) * timeout * LEAST_RATE
      if (most - before < due) throw new InputError(`git fetch failed: ${TOO_SLOW}`)
    }
  }

  private async size(): Promise<number> {
    // Git renames and removes files as it goes.
    const paths = await readdir(this.folder, { recursive: true }).catch(() => [])
    const files = await Promise.all(paths.map((path) => stat(join(this.folder, path)).catch(() => null)))
    return sum(files, (file) => (file?.isFile() ? file.size : 0))
  }

  private async run<T>(
    args: string[],
    read: (output: Readable) => Promise<T>,
    { config, url, over, detached }: RunOptions = {},
  ): Promise<T> {
    const settings = Object.entries({ 'core.quotePath': 'false', ...config })
    const env = {
      ...process.env,
      ...Object.fromEntries(settings.map(([key], at) => [`GIT_CONFIG_KEY_${at}`, key])),
      ...Object.fromEntries(settings.map(([, value], at) => [`GIT_CONFIG_VALUE_${at}`, value])),
      GIT_CONFIG_COUNT: String(settings.length),
      GIT_TERMINAL_PROMPT: '0',
    }
    const child = spawn('git', ['--git-dir=.', ...args], {
      cwd: this.folder,
      env,
      signal: this.signal,
      detached,
    })
    over?.addEventListener('abort', () => (detached && child.pid ? killGroup(child.pid) : child.kill()))
    child.stdin.end()
    const ended = new Promise<number | null>((resolve, reject) =>
      child.once('close', resolve).once('error', (error) => reject(new Error(`Cannot run git: ${messageOf(error)}`))),
    )
    const [result, complaint, exitCode] = await Promise.all([read(child.stdout), text(child.stderr), ended])
    if (exitCode === 0) return result
    const cause = /^(?:fatal|error): (.*)/m.exec(complaint)?.[1] ?? complaint.trim()
    throw new InputError(`git ${args[0]} failed: ${url ? withoutUrl(cause, url, 'the repository') : cause}`)
  }
}
