// Debian's upload control file, as deb-changes(5) defines it.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { groupBy } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { figure } from '@/lib/words'
import { checkLimit } from '../limits'
import { located } from '../located'
import type { Format, InputFile } from './format'
import { headerFields } from './header-fields'

const CHECKSUM_FIELDS = { sha256: 'Checksums-Sha256', sha1: 'Checksums-Sha1', md5: 'Files' }
/** `Files` has a section and a priority before the name. */
const LINE = /^([\da-f]+)\s+(\d+)\s+(?:\S+\s+\S+\s+)?([^\s/\0]+)$/i
const SIGNED = /^\s*-----BEGIN PGP SIGNED MESSAGE-----\n(?:.+\n)*\n([^]*?)\n-----BEGIN PGP SIGNATURE-----/
/** A udeb is for the installer, and is never installed beside the others. */
const PACKAGE = /\.d?deb$/

interface Listed {
  name: string
  size: number
  algorithm: string
  checksum: string
}

export function isChanges(name: string): boolean {
  return name.endsWith('.changes')
}

/** What a .changes file states of each file. Whose signature it bears is the archive's to check. */
export async function listedIn(path: string): Promise<Map<string, Listed[]>> {
  checkLimit('manifestBytes', (await stat(path)).size)
  const text = (await readFile(path, 'utf8')).replaceAll('\r\n', '\n')
  const signed = SIGNED.exec(text)?.[1]?.replaceAll(/^- /gm, '')
  if (signed === undefined && text.includes('-----BEGIN PGP'))
    throw new InputError('its signature is cut short or malformed')
  const fields = headerFields(signed ?? text)
  const listed = Object.entries(CHECKSUM_FIELDS).flatMap(([algorithm, field]) =>
    (fields.get(field.toLowerCase()) ?? [])
      .flatMap((value) => value.split('\n').filter(Boolean))
      .map((line) => {
        const [, checksum = '', size, name] = LINE.exec(line.trim()) ?? []
        if (!name) throw new InputError(`${field} has a malformed line: ${line.trim().slice(0, 200)}`)
        return { name, size: Number(size), algorithm, checksum: checksum.toLowerCase() }
      }),
  )
  if (listed.length === 0) throw new InputError('not a .changes file: it lists no files')
  return groupBy(listed, ({ name }) => name)
}

async function verify(path: string, claims: Listed[]): Promise<void> {
  const REMEDY = 'Copy it again, or make the .changes file anew'
  const status = await stat(path)
  if (!status.isFile()) throw new InputError('not a regular file')
  const wrong = claims.find(({ size }) => size !== status.size)
  if (wrong)
    throw new InputError(`it has ${figure(status.size)} bytes, and ${figure(wrong.size)} are listed. ${REMEDY}`)
  const hashes = claims.map((claim) => ({ ...claim, hash: createHash(claim.algorithm) }))
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }))
    for (const { hash } of hashes) hash.update(chunk)
  const altered = hashes.find(({ hash, checksum }) => hash.digest('hex') !== checksum)
  if (altered) throw new InputError(`its ${altered.algorithm} checksum is not the listed one. ${REMEDY}`)
}

/** Verifies every listed file, and gives the packages among them. `pathOf` tells where a file of some name lies. */
export async function verifyChanges(
  path: string,
  pathOf: (name: string) => string | undefined = (name) => join(dirname(path), name),
): Promise<string[]> {
  const packages: string[] = []
  for (const [name, claims] of await listedIn(path)) {
    const file = pathOf(name)
    if (!file || !(await stat(file).catch(() => null)))
      throw new InputError(`it lists ${name}, which is missing. Give the two together, in one folder or one upload`)
    await located(name, () => verify(file, claims))
    if (PACKAGE.test(name)) packages.push(file)
  }
  return packages
}

/** The paths that a user named, with each .changes file's packages in its place. */
export async function withChangesOpened(paths: string[]): Promise<string[]> {
  const opened: string[] = []
  for (const path of paths) {
    await located(path, async () => {
      const files = isChanges(path) && (await stat(path)).isFile() ? await verifyChanges(path) : [path]
      if (files.length === 0) throw new InputError("it lists no binary package. Give a binary build's .changes file")
      opened.push(...files)
    })
  }
  return opened
}

export const CHANGES_VERIFIED = 'it only lists other files, whose checksums are right'

/** In a folder its packages are inputs of their own, so it is only verified. openSUSE names its change logs alike. */
export const changes: Format<InputFile> = {
  name: 'changes',
  recognises: ({ name, head }) =>
    isChanges(name) && /^(Format:|Files:|Checksums-|-----BEGIN PGP SIGNED)/im.test(head.toString('latin1')),
  async read({ path }) {
    await verifyChanges(path)
    return { passedOver: [{ file: path, reason: CHANGES_VERIFIED }] }
  },
}
