import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg'

/** `DEBIAN_MIRROR`, or else the mirror that this machine's apt uses. */
function mirror(): string {
  const configured = (): string =>
    execFileSync('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'], { encoding: 'utf8' })
  const [url] = (process.env.DEBIAN_MIRROR ?? configured()).split('\n')
  if (!url) throw new Error('Set DEBIAN_MIRROR to the URL of a Debian mirror')
  return url
}

/** Has apt fetch and verify packages into `folder/SUITE/`, with lists of its own. Files that are already there stay. */
export function downloadPackages(folder: string, bySuite: Record<string, string[]>): void {
  for (const [suite, names] of Object.entries(bySuite)) {
    const [state, destination] = [join(folder, '.apt-state', suite), join(folder, suite)]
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
    for (const command of [['update'], ['download', ...names]]) {
      execFileSync('apt-get', [...flags, ...command], { cwd: destination, stdio: ['ignore', 2, 2] })
    }
  }
}
