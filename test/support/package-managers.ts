// The real dpkg and rpm, on small packages in a scratch folder.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { debControl } from '../fixtures/deb'
import type { Files, scratchSpace } from '../fixtures/files'

type Scratch = ReturnType<typeof scratchSpace>

/** Every file lies below this folder, which scripts know as `$P`. */
export const AREA = '/area'

interface Made {
  name: string
  version: string
  /** Below `AREA`. */
  files: Files
  /** As the format spells them, such as `Replaces` or `Obsoletes`. */
  fields?: Record<string, string>
  scripts?: Record<string, string>
}

export interface Manager {
  isHere: boolean
  make(scratch: Scratch, made: Made): string
  /** An empty system. `install` also upgrades, and gives the program's complaint, or null. */
  system(scratch: Scratch): { area: string; install(...packages: string[]): string | null }
}

const isHere = (program: string) => spawnSync(program, ['--version']).status === 0
const inArea = (files: Files, top = ''): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [`${top}${AREA}/${path}`.replace(/^\//, ''), content]),
  )

function complaintOf(program: string, args: string[]): string | null {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' }
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8', env })
  return status === 0 ? null : stderr
}

export const dpkg: Manager = {
  isHere: isHere('dpkg'),
  make(scratch, { name, version, files, fields, scripts = {} }) {
    const control = Object.entries(scripts).map(([hook, text]) => [
      `DEBIAN/${hook}`,
      `#!/bin/sh\nP="$DPKG_ROOT${AREA}"\n${text}\n`,
    ])
    const all = { Maintainer: 'A <a@example.org>', ...fields }
    const DEBIAN = { 'DEBIAN/control': debControl({ name, version, files, architecture: 'all', fields: all }) }
    const folder = scratch.folder({ ...DEBIAN, ...Object.fromEntries(control), ...inArea(files) })
    execFileSync('dpkg-deb', ['--nocheck', '--root-owner-group', '-Znone', '-b', folder, `${folder}.deb`], {
      stdio: 'pipe',
    })
    return `${folder}.deb`
  },
  system(scratch) {
    const root = scratch.folder({ 'var/lib/dpkg/status': '' })
    for (const folder of ['var/lib/dpkg/info', 'var/lib/dpkg/updates', AREA]) mkdirSync(join(root, folder))
    const flags = [
      `--root=${root}`,
      '--log=/dev/null',
      '--force-not-root,script-chrootless,unsafe-io',
      '--auto-deconfigure',
    ]
    return { area: root + AREA, install: (...packages) => complaintOf('dpkg', [...flags, '--install', ...packages]) }
  },
}

export const rpm: Manager = {
  isHere: isHere('rpmbuild'),
  make(scratch, { name, version, files, fields = {}, scripts = {} }) {
    const tags = {
      Name: name,
      Version: version,
      Release: 1,
      Summary: 'A',
      License: 'MIT',
      BuildArch: 'noarch',
      Prefix: AREA,
      AutoReqProv: 'no',
      ...fields,
    }
    const spec = [
      ...Object.entries(tags).map(([tag, value]) => `${tag}: ${value}`),
      '%description\n%install\ncp -a %{getenv:PWD}/tree/. %{buildroot}\n%files',
      ...Object.keys(files).map((path) => `${AREA}/${path}`),
      ...Object.entries(scripts).map(([hook, text]) => `${hook} -p /bin/bash\nP="\${RPM_INSTALL_PREFIX:?}"\n${text}`),
    ]
    const folder = scratch.folder({ 'a.spec': `${spec.join('\n')}\n`, ...inArea(files, 'tree') })
    const macros = [
      `_topdir ${folder}`,
      `_rpmdir ${folder}`,
      '_rpmfilename a.rpm',
      '__os_install_post %{nil}',
      '__check_files %{nil}',
    ]
    const args = ['-bb', ...macros.flatMap((macro) => ['--define', macro]), 'a.spec']
    execFileSync('rpmbuild', args, { cwd: folder, stdio: 'pipe', env: { ...process.env, PWD: folder } })
    return join(folder, 'a.rpm')
  },
  system(scratch) {
    const root = scratch.folder({})
    mkdirSync(root + AREA)
    // The empty database knows no /bin/sh. Files are checked and Obsoletes followed all the same.
    const flags = ['--dbpath', `${root}/db`, '--prefix', root + AREA, '--nodeps', '--noplugins']
    return { area: root + AREA, install: (...packages) => complaintOf('rpm', [...flags, '--upgrade', ...packages]) }
  },
}

/** An empty amd64 system with one flat repository. What it gives runs apt-get there, and tells whether that succeeded. */
export function aptIn(scratch: Scratch, repository: Files, settings = ''): (...args: string[]) => boolean {
  const root = scratch.folder({ 'var/lib/dpkg/status': '' })
  for (const folder of ['lib/dpkg/info', 'lib/dpkg/updates', 'lib/apt/lists', 'cache/apt/archives', 'log/apt'])
    mkdirSync(join(root, 'var', folder), { recursive: true })
  mkdirSync(join(root, 'etc/apt'), { recursive: true })
  writeFileSync(join(root, 'etc/apt/sources.list'), `deb [trusted=yes] file:${scratch.folder(repository)} ./\n`)
  const options = `"--root=${root}"; "--log=/dev/null"; "--force-not-root,unsafe-io";`
  const config = `Dir "${root}"; Dir::State::status "${root}/var/lib/dpkg/status"; DPkg::Options { ${options} };
    APT::Architecture "amd64"; ${settings}\n`
  const env = { ...process.env, APT_CONFIG: scratch.file('apt.conf', config) }
  execFileSync('apt-get', ['update'], { env, stdio: 'pipe' })
  return (...args) => spawnSync('apt-get', args, { env }).status === 0
}

interface Subpackage {
  name: string
  tags?: string[]
  /** By absolute path. */
  files?: Files
  /** The lines of `%files`, by default one for each file. */
  listed?: string[]
}

/** One run of rpmbuild makes them all. */
export function rpmsOf(scratch: Scratch, packages: Subpackage[]): string[] {
  const parts = packages.map(({ name, tags = [], files = {}, listed = Object.keys(files) }) =>
    [
      `%package -n ${name}`,
      'Summary: A',
      'AutoReqProv: no',
      ...tags,
      `%description -n ${name}`,
      `%files -n ${name}`,
      ...listed,
    ].join('\n'),
  )
  const spec = `Name: a\nVersion: 1\nRelease: 1\nSummary: A\nLicense: MIT\n%description\n%install\ncp -a %{_topdir}/tree/. %{buildroot}\n${parts.join('\n')}\n`
  const tree = packages.flatMap(({ files = {} }) =>
    Object.entries(files).map(([path, content]) => [`tree${path}`, content]),
  )
  const top = scratch.folder({ 'a.spec': spec, 'tree/none': '', ...Object.fromEntries(tree) })
  const macros = [
    `_topdir ${top}`,
    `_rpmdir ${top}`,
    '_rpmfilename %%{NAME}.rpm',
    '__os_install_post %{nil}',
    '__check_files %{nil}',
    '_build_id_links none',
  ]
  execFileSync('rpmbuild', ['-bb', ...macros.flatMap((each) => ['--define', each]), `${top}/a.spec`], { stdio: 'pipe' })
  return packages.map(({ name }) => join(top, `${name}.rpm`))
}
