import { hash } from 'node:crypto'
import { cpSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { rocmHealth, startServer } from '@/e2e/support/product'
import { once } from '@/lib/collections'
import { releaseOrders } from '@/lib/db/release-order'
import { listSources } from '@/lib/views/sources'
import { writeFiles } from '@/test/fixtures/files'
import { wheelPackage } from '@/test/fixtures/packages'
import { build } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { configOf, newStore, pull, snapshots, sourceRow } from './harness'
import { serveFolder, status } from './mirror'
import {
  aptRepository,
  condaChannel,
  debs,
  eopkgRepository,
  library,
  pacmanRepository,
  rpmRepository,
} from './repositories'
import { lacks, newSigner, run, scratch } from './tools'

const signer = once(newSigner)
const stranger = once(newSigner)
const fingerprintOf = ({ gpg }) => /^fpr:+(\w+)/m.exec(gpg('--list-keys', '--with-colons').toString())[1]
const rocrand = library('rocrand', '1.10')

/** Adds a suite to a signed archive. Each folder lists the same packages, in a file with a checksum of its own. */
function addSuite(root, suite, packages, folders = ['main/binary-amd64']) {
  for (const each of ['pool', 'dists']) rmSync(join(root, each, suite), { recursive: true, force: true })
  writeFiles(join(root, 'pool', suite), { ...debs(...packages), '.keep': '' })
  const index = run(root, 'apt-ftparchive', ['packages', `pool/${suite}`])
  const folder = join(root, 'dists', suite)
  writeFiles(folder, Object.fromEntries(folders.map((each, at) => [`${each}/Packages`, index + '\n'.repeat(at)])))
  writeFiles(folder, { Release: run(folder, 'apt-ftparchive', ['release', '.']) })
  signer().gpg('--clearsign', '--output', join(folder, 'InRelease'), join(folder, 'Release'))
}

function pythonIndex(root, projects) {
  for (const project of projects) {
    const name = project.replaceAll('-', '_')
    const file = `${name}-1.0-py3-none-linux_x86_64.whl`
    const bytes = wheelPackage({ ...library('rocrand'), name })
    const page = `<a href="${file}#sha256=${hash('sha256', bytes)}">${file}</a>`
    writeFiles(join(root, project), { [file]: bytes, 'index.html': page })
  }
}

async function setUp() {
  const store = await newStore()
  const root = scratch.folder({ '.keep': '' })
  const mirror = await serveFolder(root)
  const config = scratch.file('rocm-health.yaml', '')
  const env = { DATABASE_URL: store.url, ROCM_HEALTH_DATA: scratch.folder({}) }
  const command = (...args) => rocmHealth([...args, '--config', config], env)
  const following = (preset, settings = {}) =>
    configOf([], { follow: { [preset]: { mirror: mirror.url, ...settings } } })
  return { store, root, mirror, env, command, following }
}

describe.skipIf(lacks('apt-ftparchive', 'gpg', 'createrepo_c'))('presets', () => {
  test('follow and pull give Debian in order, and a suite that the mirror lacks takes its place later', async () => {
    const { store, root, mirror, env, command } = await setUp()
    addSuite(root, 'trixie', [rocrand])
    addSuite(root, 'sid', [library('rocrand', '2.0'), library('rocfft')])
    addSuite(root, 'experimental', [library('rocfft', '2.0')])
    const follow = (...args) => command('follow', 'debian', '--mirror', mirror.url, ...args)
    await follow('--keyring', signer().keyring, '--release', 'experimental')
    expect(await command('pull')).toMatchObject({ code: 0 })
    await follow('--release', 'sid,experimental,forky,trixie')
    expect(await command('pull')).toMatchObject({ code: 2, stdout: expect.stringContaining('debian-trixie') })
    expect((await sourceRow(store, 'debian-forky')).error).toContain('dists/forky/InRelease: the server answered 404')
    expect([...(await releaseOrders(store.db)).values()]).toEqual([['trixie', 'forky', 'sid', 'experimental']])

    const server = await startServer(['--no-worker'], env)
    onTestFinished(async () => void (await server.stop()))
    const get = async (path) => (await fetch(`${server.url}/api/v1/distros/debian/releases/${path}`)).json()
    expect(await get('sid/readiness')).toMatchObject({
      baseline: { release: 'trixie', sample: false },
    })
    expect(await get('experimental/readiness')).toMatchObject({ baseline: { release: 'sid' } })
    expect((await get('experimental/packages/rocrand')).trackers).toContainEqual({
      title: 'Tracker',
      url: 'https://tracker.debian.org/pkg/rocrand',
    })
  })

  test('a mirror may lack the releases that no one named, but not all, nor one that it had', async () => {
    const { store, root, mirror, command } = await setUp()
    await command('follow', 'debian', '--mirror', mirror.url, '--keyring', signer().keyring)
    expect(await command('pull')).toMatchObject({ code: 2, stderr: expect.stringContaining('Check the --mirror') })
    const shown = async () =>
      Object.fromEntries(
        (await listSources(store.db)).map(({ release, status, fault, troubled }) => [
          release,
          [status, fault?.kind, troubled],
        ]),
      )
    const failed = ['failed', 'failed', true]
    expect(await shown()).toEqual({ trixie: failed, forky: failed, sid: failed, experimental: failed })
    addSuite(root, 'forky', [{ ...rocrand, name: 'unrelated' }])
    addSuite(root, 'trixie', [rocrand])
    addSuite(root, 'sid', [rocrand])
    expect(await command('pull')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/without debian forky and experimental.*follow debian --release trixie,sid"/),
    })
    expect((await sourceRow(store, 'debian-experimental')).error).toContain('404')
    const [idle, absent] = ['idle', 'absent'].map((each) => [each, undefined, false])
    expect(await shown()).toEqual({ trixie: idle, forky: absent, sid: idle, experimental: absent })
    mirror.faults.set(/sid/, status(404))
    addSuite(root, 'experimental', [rocrand])
    mirror.faults.set(/experimental/, status(401))
    expect(await command('pull')).toMatchObject({ code: 2, stderr: expect.stringContaining('(debian sid): failed') })
    expect(await shown()).toMatchObject({ forky: absent, sid: ['failed', 'failed', false], experimental: failed })
  })

  test('a pull tells of the sample beside it, and blames no mirror for a missing signature', async () => {
    const { store, root, mirror, command } = await setUp()
    await put(store, 'debian/bookworm', [build('rocrand', [])])
    await store.db.snapshot.updateMany({ data: { sample: true } })
    addSuite(root, 'trixie', [rocrand])
    await command('follow', 'debian', '--mirror', mirror.url, '--keyring', signer().keyring)
    expect(await command('pull')).toMatchObject({ code: 0, stderr: expect.stringContaining('remove --sample') })
    rmSync(join(root, 'dists/trixie/InRelease'))
    const { code, stderr } = await command('pull')
    expect([code, /not signed/.test(stderr), /Check the --mirror/.test(stderr)]).toEqual([2, true, false])
  })

  test('a suite without a signature is refused, and not taken for absent', async () => {
    const { store, root, following } = await setUp()
    addSuite(root, 'trixie', [rocrand])
    rmSync(join(root, 'dists/trixie/InRelease'))
    const config = await following('debian', { keyring: signer().keyring })
    expect(await pull(store, { ...config, sources: config.sources.slice(0, 1) })).toEqual({
      status: 'failed',
      cause: expect.stringMatching(/not signed.*follow --trusted/),
    })
  })

  test('an overlay may be empty, and may become so', async () => {
    const { store, root, following } = await setUp()
    const config = await following('debian', { keyring: signer().keyring, releases: 'experimental' })
    addSuite(root, 'sid', [rocrand])
    for (const packages of [[], [library('rocrand', '2.0')], []]) {
      addSuite(root, 'experimental', packages)
      expect(await pull(store, config)).toMatchObject({ status: 'done', packages: packages.length })
    }
    expect(await snapshots(store)).toEqual([['rocrand 1.10'], ['rocrand 2.0'], ['rocrand 1.10']])
  })

  test('an architecture that a mirror never had is shown as unread, and one that it loses fails the pull', async () => {
    const { store, root, mirror, following } = await setUp()
    const architectures = ['amd64', 'arm64', 'ppc64el']
    const config = await following('debian', { keyring: signer().keyring, releases: 'sid', architectures })
    addSuite(root, 'sid', [rocrand], ['main/binary-amd64', 'main/binary-arm64'])
    mirror.faults.set(/arm64/, status(404))
    expect(await pull(store, config)).toMatchObject({ status: 'done', packages: 1, unreadable: 2 })
    mirror.faults.clear()
    expect(await pull(store, config)).toMatchObject({ status: 'done', packages: 1, unreadable: 1 })
    addSuite(root, 'sid', [rocrand])
    expect(await pull(store, config)).toMatchObject({ cause: expect.stringContaining('lists no main/binary-arm64') })
  })

  test('applications come with all of ROCm, and not with a selection of it', async () => {
    const { following } = await setUp()
    const applications = async (settings) =>
      (await following('solus', { trusted: true, ...settings })).sources[0].origin.entry.applications
    expect(await applications({ include: ['default', 'magma'] })).toBe(true)
    expect(await applications({ include: 'rocrand' })).toBe(false)
    expect(await applications({ include: 'rocrand', applications: true })).toBe(true)
  })

  const pinnedKey = () => ({ fingerprints: fingerprintOf(signer()) })
  const each = (folders, make) => (root) => {
    for (const folder of folders) make(join(root, folder))
    return { trusted: true }
  }
  const LAYOUTS = {
    ubuntu(root) {
      for (const suite of ['noble', 'resolute', 'resolute-updates', 'stonking', 'tenacious'])
        addSuite(root, suite, [rocrand], ['main/binary-amd64', 'universe/binary-amd64'])
      return { keyring: signer().keyring }
    },
    amd(root) {
      for (const version of ['7.1.1', '7.2.4']) addSuite(join(root, 'apt', version), 'noble', [rocrand])
      cpSync(signer().armoredKeyring, join(root, 'rocm.gpg.key'))
      return pinnedKey()
    },
    opensuse(root) {
      const repository = rpmRepository(join(root, 'tumbleweed/repo/oss'), [rocrand], signer())
      cpSync(signer().armoredKeyring, join(repository, 'repodata/repomd.xml.key'))
      return pinnedKey()
    },
    fedora: each(
      [
        ...[44, 45].flatMap((each) => [`releases/${each}/Everything/x86_64/os`, `updates/${each}/Everything/x86_64`]),
        'development/rawhide/Everything/x86_64/os',
      ],
      (folder) => rpmRepository(folder, [rocrand], signer()),
    ),
    arch: each(['extra/os/x86_64', 'extra-testing/os/x86_64'], (folder) =>
      cpSync(join(pacmanRepository(folder, [rocrand]), 'extra.db'), join(folder, 'extra-testing.db')),
    ),
    solus: each(['polaris', 'unstable'], (folder) => eopkgRepository(folder, [rocrand])),
    'conda-forge': each(['.'], (folder) =>
      writeFiles(condaChannel(folder, [rocrand]), { 'noarch/repodata.json': '{"packages": {}}' }),
    ),
    therock: each(['.'], (folder) => pythonIndex(folder, ['rocm', 'torch', 'torchvision', 'torchaudio'])),
    pytorch: each(['rocm7.1', 'rocm7.2'], (folder) => pythonIndex(folder, ['torch', 'torchvision', 'torchaudio'])),
  }

  test.each(Object.keys(LAYOUTS))('%s is pulled from a mirror of its layout', async (preset) => {
    const { store, root, following } = await setUp()
    const config = await following(preset, LAYOUTS[preset](root))
    await pull(store, config)
    for (const { name } of config.sources) {
      expect(await sourceRow(store, name)).toMatchObject({ status: 'idle', error: null })
      expect((await sourceRow(store, name)).packagesTotal).toBeGreaterThan(0)
    }
  })

  const SIGNED = {
    apt: (root, by) => (aptRepository(root, debs(rocrand), by), { suite: 'stable' }),
    'rpm-md': (root, by) => (rpmRepository(root, [rocrand], by), {}),
    pacman: (root, by) => (
      by.gpg('--detach-sign', join(pacmanRepository(root, [rocrand]), 'extra.db')),
      { repository: 'extra' }
    ),
  }

  test.each(Object.keys(SIGNED))('%s takes only the pinned key of those that a URL serves', async (type) => {
    const { store, root, mirror } = await setUp()
    const pulled = (by, served, more = {}) => {
      const settings = SIGNED[type](root, by)
      writeFiles(root, { 'keys.asc': served.map(({ armoredKeyring }) => readFileSync(armoredKeyring)).join('') })
      const fingerprints = fingerprintOf(signer()).toLowerCase().replaceAll(/..../g, '$& ')
      return pull(store, {
        type,
        url: mirror.url,
        keyring: `${mirror.url}/keys.asc`,
        fingerprints,
        ...settings,
        ...more,
      })
    }
    const both = [stranger(), signer()]
    expect((await pulled(stranger(), both)).cause).toMatch(/is not in the keyring. If the distro has announced/)
    expect((await pulled(stranger(), [stranger()])).cause).toContain(`no pinned key, only ${fingerprintOf(stranger())}`)
    const outdated = { keyring: stranger().keyring, fingerprints: undefined }
    expect((await pulled(signer(), both, outdated)).cause).toContain('is not in the keyring. Update key.gpg, or')
    expect((await pulled(signer(), both, { keyring: 'absent.gpg' })).cause).toContain('Install its package')
    expect(await pulled(signer(), both)).toMatchObject({ status: 'done', packages: 1 })
  })
})
