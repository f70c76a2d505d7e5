import { sortedGroups } from '@/lib/collections'
import type { Hook } from '@/lib/facts'
import { cpioEntries, FILE_TYPE_BITS, FOLDER, RPMFILE_GHOST } from '../archives/cpio'
import { readRpmHeader, RPM_MAGIC, type RpmHeader } from '../archives/rpm-header'
import { hasMagic, withFileReader } from '../bytes/reader'
import { Budget } from '../limits'
import type { Relations } from './installation'
import { firstPaths } from './installation/access'
import { NoBinariesError, type PackageFormat, type PackageInfo, required } from './package-format'

export const rpm: PackageFormat = {
  name: 'rpm',
  recognises: ({ name, head }) => name.endsWith('.rpm') || hasMagic(head, RPM_MAGIC),
  nameOfFile: (fileName) => /^(.+?)(-[^-]+-[^-]+)?\.rpm$/.exec(fileName)?.[1],
  unpack: ({ path, head }, visit) =>
    withFileReader(path, async (file) => {
      if (isSourcePackage(head)) throw new NoBinariesError('a source package, which holds no binaries')
      const header = readRpmHeader(file)
      const info = rpmInfo(header)
      for await (const entry of cpioEntries(file.from(header.end, 'the payload').chunks(), header)) await visit(entry)
      return info
    }),
}

/** The lead states the type, after the magic number and the format's version. */
function isSourcePackage(head: Buffer): boolean {
  return hasMagic(head, RPM_MAGIC) && hasMagic(head, '\0\x01', 6)
}

// The bits of `rpmsenseFlags` in rpmds.h.
const SIGNS = Object.entries({ '<': 1 << 1, '>': 1 << 2, '=': 1 << 3 })
const BEFORE_UNPACKING = (1 << 7) | (1 << 9)
const MISSING_OK = 1 << 19

/** Spelled as `rpm -q` does. rpm itself meets those of `rpmlib`. */
function relationsIn(
  header: RpmHeader,
  kind: 'require' | 'provide' | 'conflict' | 'obsolete',
  isWanted: (flags: number) => boolean = () => true,
): string[] {
  const versions = header.strings(`${kind}Version`)
  const allFlags = header.numbers(`${kind}Flags`)
  return header.strings(`${kind}Name`).flatMap((name, at) => {
    const flags = allFlags[at] ?? 0
    if (name.startsWith('rpmlib(') || !isWanted(flags)) return []
    const comparison = SIGNS.map(([sign, bit]) => (flags & bit ? sign : '')).join('')
    return comparison && versions[at] ? `${name} ${comparison} ${versions[at]}` : name
  })
}

const SCRIPTLETS = [
  ['%pretrans', 'preTrans'],
  ['%pre', 'preIn'],
  ['%post', 'postIn'],
  ['%preun', 'preUn'],
  ['%postun', 'postUn'],
  ['%posttrans', 'postTrans'],
] as const

function hooksIn(header: RpmHeader): Hook[] {
  const prefixes = header.strings('prefixes')
  const environment = Object.fromEntries([
    ['RPM_INSTALL_PREFIX', prefixes[0] ?? ''],
    ...prefixes.map((prefix, at) => [`RPM_INSTALL_PREFIX${at}`, prefix]),
  ])
  const hook = (name: string, text: string, interpreter?: string): Hook => ({
    name,
    text,
    interpreter: interpreter || '/bin/sh',
    environment,
  })
  const triggerPrograms = header.strings('triggerProgram')
  return [
    ...SCRIPTLETS.flatMap(([name, tag]) => {
      const [text] = header.strings(tag)
      const program = header.strings(`${tag}Program`).join(' ')
      // `%post -p /sbin/ldconfig` has no text.
      return text === undefined && program === '' ? [] : hook(name, text ?? '', program)
    }),
    ...header.strings('triggerScripts').map((text, at) => hook('%trigger', text, triggerPrograms[at])),
  ]
}

/** rpm lets packages share a path only with one mode and owner. Empty for the usual ones. */
function accessOf(mode: number, user = 'root', group = 'root'): string {
  const isUsual = (isFolder(mode) ? [0o755] : [0o644, 0o755]).includes(mode & 0o7777)
  return isUsual && user === 'root' && group === 'root' ? '' : `${(mode & 0o7777).toString(8)} ${user}:${group} `
}

function isFolder(mode: number): boolean {
  return (mode & FILE_TYPE_BITS) === FOLDER
}

/** `ghosts` are not in the payload, and meet a requirement all the same. */
function pathsIn(header: RpmHeader): Pick<Relations, 'digests' | 'folders'> & { ghosts: string[] } {
  const folders = header.strings('dirNames')
  const indexes = header.numbers('dirIndexes')
  const modes = header.numbers('fileModes')
  const flags = header.numbers('fileFlags')
  const digests = header.strings('fileDigests')
  const users = header.strings('fileUsers')
  const groups = header.strings('fileGroups')
  const budget = new Budget()
  const listed = header.strings('baseNames').map((name, at) => {
    const path = `${folders[indexes[at] ?? 0]}${name}`.slice(1)
    budget.spend('nameBytes', path.length)
    return {
      path,
      digest: digests[at]?.slice(0, 12) ?? '',
      access: accessOf(modes[at] ?? 0o644, users[at], groups[at]),
      isFolder: isFolder(modes[at] ?? 0),
      isGhost: ((flags[at] ?? 0) & RPMFILE_GHOST) !== 0,
    }
  })
  const owned = listed.filter((each) => each.isFolder && !each.isGhost)
  return {
    digests: new Map(listed.map(({ path, digest, access }) => [path, digest && access + digest])),
    folders: sortedGroups(owned, ({ access }) => access).map(([access, same]) => ({
      access,
      paths: firstPaths(same.map(({ path }) => path)),
    })),
    ghosts: firstPaths(listed.flatMap(({ path, isGhost }) => (isGhost ? `/${path}` : []))),
  }
}

export function rpmInfo(header: RpmHeader): PackageInfo {
  const stated = (tag: 'name' | 'version' | 'release'): string =>
    required(header.strings(tag)[0], tag, 'the RPM header')
  const [epoch] = header.numbers('epoch')
  const sourceRpm = header.strings('sourceRpm')[0]?.slice(0, 255) ?? ''
  const sourceVersion = /-([^-]+-[^-]+)\.(no)?src\.rpm$/.exec(sourceRpm)?.[1]
  const { ghosts, ...paths } = pathsIn(header)
  return {
    format: 'rpm',
    name: stated('name'),
    version: `${epoch ? `${epoch}:` : ''}${stated('version')}-${stated('release')}`,
    architecture: header.strings('arch')[0],
    relations: {
      provides: [...relationsIn(header, 'provide'), ...ghosts],
      preDepends: relationsIn(header, 'require', (flags) => (flags & BEFORE_UNPACKING) !== 0),
      conflicts: relationsIn(header, 'conflict'),
      obsoletes: relationsIn(header, 'obsolete'),
      sonames: header.strings('provideName').flatMap((name) => /^[^()/]+\.so[^()]*(?=\(\)|$)/.exec(name) ?? []),
      accounts: header.strings('provideName').flatMap((name) => /^(?:user|group)\((.+)\)$/.exec(name)?.[1] ?? []),
      recommends: header.strings('recommendName'),
      hooks: hooksIn(header),
      ...paths,
    },
    manifest: {
      source: rpm.nameOfFile(sourceRpm) ?? null,
      ...(sourceVersion && { sourceVersion }),
      summary: header.strings('summary')[0] ?? null,
      homepage: header.strings('url')[0] ?? null,
      licenses: header.strings('license'),
      dependencies: relationsIn(header, 'require', (flags) => (flags & MISSING_OK) === 0),
    },
  }
}
