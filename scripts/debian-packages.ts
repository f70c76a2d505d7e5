import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import type { Parse } from '@/ingest/sources/applications'
import { parsePackages } from '@/ingest/sources/apt/parse'
import { compareDebianVersions } from '@/lib/ecosystems/deb/version-order'
import { keptOf, selectedFrom, type Downloaded } from './sample-selection'

export const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg'

/** Oldest first. */
export const SUITES = ['bookworm', 'trixie', 'sid']

/** `DEBIAN_MIRROR`, or else the mirror that this machine's apt uses. */
export function mirror(): string {
  const configured = (): string =>
    execFileSync('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'], { encoding: 'utf8' })
  const [url] = (process.env.DEBIAN_MIRROR ?? configured()).split('\n')
  if (!url) throw new Error('Set DEBIAN_MIRROR to the URL of a Debian mirror')
  return url
}

/** Has apt fetch and verify the packages into `folder/SUITE/`, with lists of its own. Files that are already there stay. */
async function downloadSuite(folder: string, suite: string): Promise<Downloaded> {
  const state = join(folder, '.apt-state', suite)
  const destination = join(folder, suite)
  for (const path of [join(state, 'lists', 'partial'), destination]) mkdirSync(path, { recursive: true })
  writeFileSync(join(state, 'sources.list'), `deb [arch=amd64 signed-by=${KEYRING}] ${mirror()} ${suite} main\n`)
  const settings = {
    'Dir::Etc::SourceList': join(state, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Dir::State::Lists': join(state, 'lists'),
    'Dir::State::Status': '/dev/null',
    'Dir::Cache': state,
    'APT::Sandbox::User': userInfo().username,
  }
  const flags = ['-qq', ...Object.entries(settings).map(([name, value]) => `-o${name}=${value}`)]
  const run = (program: string, ...args: string[]): Buffer =>
    execFileSync(program, [...flags, ...args], { cwd: destination, stdio: ['ignore', 'pipe', 2], maxBuffer: Infinity })

  run('apt-get', 'update')
  const list = run('apt-get', 'indextargets', '--format', '$(FILENAME)', 'Identifier: Packages').toString().trim()
  const index = run('/usr/lib/apt/apt-helper', 'cat-file', ...list.split('\n'))
  const parse: Parse = (wants) => parsePackages(Readable.from(index), wants)
  const { entries, oversized } = await selectedFrom(parse, (a, b) => compareDebianVersions(a.version, b.version))
  run('apt-get', 'download', ...entries.map(({ name, version }) => `${name}=${version}`))
  const files = entries.map(({ name, version, architecture }) =>
    join(destination, `${name}_${version.replace(':', '%3a')}_${architecture}.deb`),
  )
  const kept = await keptOf(parse, { format: 'deb' }, entries)
  return { distro: 'debian', release: suite, files, oversized, complete: true, index: kept }
}

/** Each suite's ROCm packages and their applications. */
export async function downloadPackages(folder: string): Promise<Downloaded[]> {
  const releases: Downloaded[] = []
  for (const suite of SUITES) releases.push(await downloadSuite(folder, suite))
  return releases
}
