import { spawn } from 'node:child_process'
import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { buffer, text } from 'node:stream/consumers'
import { InputError, messageOf } from '@/lib/errors'

const TIP = 'refs/heads/pulled'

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
    await this.run(['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', 'origin', `+${branch}:${TIP}`], buffer, {
      'remote.origin.url': url,
      'http.lowSpeedLimit': '1',
      'http.lowSpeedTime': String(timeout),
      'gc.autoDetach': 'false',
    })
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

  private async run<T>(args: string[], read: (output: Readable) => Promise<T>, config: object = {}): Promise<T> {
    const settings = Object.entries({ 'core.quotePath': 'false', ...config })
    const env = {
      ...process.env,
      ...Object.fromEntries(settings.map(([key], at) => [`GIT_CONFIG_KEY_${at}`, key])),
      ...Object.fromEntries(settings.map(([, value], at) => [`GIT_CONFIG_VALUE_${at}`, value])),
      GIT_CONFIG_COUNT: String(settings.length),
      GIT_TERMINAL_PROMPT: '0',
    }
    const child = spawn('git', ['--git-dir=.', ...args], { cwd: this.folder, env, signal: this.signal })
    child.stdin.end()
    const ended = new Promise<number | null>((resolve, reject) =>
      child.once('close', resolve).once('error', (error) => reject(new Error(`Cannot run git: ${messageOf(error)}`))),
    )
    const [result, complaint, exitCode] = await Promise.all([read(child.stdout), text(child.stderr), ended])
    if (exitCode === 0) return result
    const cause = /^(?:fatal|error): (.*)/m.exec(complaint)?.[1] ?? complaint.trim()
    throw new InputError(`git ${args[0]} failed: ${cause.replaceAll(/\w+:\/\/[^\s']+/g, 'the repository')}`)
  }
}
