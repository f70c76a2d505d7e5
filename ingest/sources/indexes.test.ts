import { Readable } from 'node:stream'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tar } from '@/test/fixtures/archives'
import { expectOnlyInputErrors } from '@/test/support/text-inputs'
import { parsePackages, parseRelease } from './apt/parse'
import { parseRepodata } from './conda/parse'
import { parseEopkgIndex } from './eopkg/parse'
import type { IndexEntry } from './index-entry'
import { parseDatabase } from './pacman/parse'
import { parsePrimary, parseRepomd } from './rpm-md/parse'
import { DEFAULT, packageFilter, type PackageFilter } from './selection'

const HASH = 'ab'.repeat(32)
const everything: PackageFilter = () => true

interface Listed {
  name: string
  size: number
  text: string
}

interface Index {
  name: string
  write(packages: Listed[]): string | Buffer
  parse(chunks: AsyncIterable<Buffer>, wants: PackageFilter): Promise<IndexEntry[]>
  /** Its syntax shows where it ends. Other indexes rely on their checksum or their compression. */
  isDelimited: boolean
}

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
const each = (packages: Listed[], write: (listed: Listed) => string) => packages.map(write).join('\n')

const INDEXES: Index[] = [
  {
    name: 'Packages',
    write: (packages) =>
      each(packages, ({ name, size, text }) =>
        [
          `Package: ${name}`,
          `Description: ${text}\n Package: other\n .`,
          'version:1:1.0',
          `Filename: ${name}.pkg`,
          `Size: ${size}`,
          `SHA256: ${HASH}\n`,
        ].join('\n'),
      ),
    parse: parsePackages,
    isDelimited: false,
  },
  {
    name: 'primary.xml',
    write: (packages) =>
      `<metadata>${each(
        packages,
        ({
          name,
          size,
          text,
        }) => `<package><name>${name}</name><summary>${escaped(text)}</summary><version ver="1.0" rel="1"/>
          <checksum type="sha256">${HASH}</checksum><size package="${size}"/><location href="${name}.pkg"/></package>`,
      )}</metadata>`,
    parse: parsePrimary,
    isDelimited: true,
  },
  {
    name: 'repodata.json',
    write: (packages) =>
      JSON.stringify({
        info: { base_url: 'https://example.org/' },
        packages: Object.fromEntries(
          packages.map((listed) => [`${listed.name}.pkg`, { ...listed, version: '1.0', sha256: HASH }]),
        ),
        removed: ['gone.conda'],
      }),
    parse: (chunks, wants) => parseRepodata(chunks, 'linux-64', wants),
    isDelimited: true,
  },
  {
    name: 'a pacman database',
    write: (packages) =>
      tar(
        Object.fromEntries(
          packages.map(({ name, size, text }) => [
            `${name}-1.0-1/desc`,
            `%FILENAME%\n${name}.pkg\n\n%NAME%\n${name}\n\n%DESC%\n${text}.\n\n%VERSION%\n1.0-1\n\n%CSIZE%\n${size}\n\n%SHA256SUM%\n${HASH}\n`,
          ]),
        ),
        'gzip',
      ),
    parse: parseDatabase,
    isDelimited: true,
  },
  {
    name: 'eopkg-index.xml',
    write: (packages) =>
      `<PISI>${each(
        packages,
        ({ name, size, text }) => `<Package><Name>${name}</Name><Summary>${escaped(text)}</Summary>
          <Conflicts><Package>other</Package></Conflicts><History><Update release="2"><Version>1.0</Version></Update></History>
          <PackageSize>${size}</PackageSize><PackageHash>${HASH.slice(24)}</PackageHash><PackageURI>${name}.pkg</PackageURI></Package>`,
      )}</PISI>`,
    parse: parseEopkgIndex,
    isDelimited: true,
  },
]

function inPieces(content: string | Buffer, length = 2 ** 16): Readable {
  const bytes = Buffer.from(content)
  return Readable.from(
    Array.from({ length: Math.ceil(bytes.length / length) }, (_, at) => bytes.subarray(at * length, (at + 1) * length)),
  )
}

describe.each(INDEXES)('$name', ({ write, parse, isDelimited }) => {
  const sample = Buffer.from(write(['rocblas', 'rocfft'].map((name) => ({ name, size: 12, text: 'A library' }))))

  test('gives back the selected packages, however it is split into chunks', async () => {
    const listed = fc.record({
      name: fc.stringMatching(/^[a-z][a-z+-]{1,8}$/),
      size: fc.nat(),
      text: fc.string({ unit: fc.constantFrom(...'a <>&"{}:%é日') }),
    })
    const property = fc.asyncProperty(
      fc.uniqueArray(listed, { packageFilter: ({ name }) => name, maxLength: 5 }),
      fc.integer({ min: 3, max: 300 }),
      async (packages, length) => {
        const wants = (name: string) => name < 'r'
        const entries = await parse(inPieces(write(packages), length), wants)
        expect(new Set(entries.map(({ name, file, size }) => ({ name, file, size })))).toEqual(
          new Set(
            packages.filter(({ name }) => wants(name)).map(({ name, size }) => ({ name, file: `${name}.pkg`, size })),
          ),
        )
      },
    )
    await fc.assert(property, { seed: 1030, numRuns: 40 })
  })

  test('is read or refused with a cause, however it is damaged', () =>
    expectOnlyInputErrors(sample, (bytes) => parse(inPieces(bytes), everything)))

  if (!isDelimited) return
  test('is refused when it is cut short', async () => {
    for (const length of [0, 9, sample.length >> 1, sample.length - 1]) {
      await expect(parse(inPieces(sample.subarray(0, length)), everything)).rejects.toThrow()
    }
  })
})

test('an entry without a strong checksum fails the index, and is not passed over', async () => {
  const stanza = `Package: rocblas\nVersion: 1\nFilename: a.deb\nMD5sum: ${HASH.slice(32)}\n`
  await expect(parsePackages(inPieces(stanza), everything)).rejects.toThrow('the entry of "rocblas" has no checksum')
})

test('a package is selected by its source package too', async () => {
  const stanza = `Package: libodd0\nSource: rocblas (1.0-1)\nVersion: 1\nFilename: a.deb\nSHA256: ${HASH}\n`
  expect(await parsePackages(inPieces(stanza), packageFilter([DEFAULT], []))).toMatchObject([{ key: `sha256:${HASH}` }])
})

test('conda takes the highest build number of the newest version, as .conda where it can', async () => {
  const build = (version: string, number: number) => ({ name: 'rocblas', version, build_number: number, sha256: HASH })
  const repodata = {
    packages: { 'old.tar.bz2': build('6.9', 9), 'same.tar.bz2': build('6.10', 2) },
    'packages.conda': {
      'first.conda': build('6.10', 1),
      'best.conda': build('6.10', 2),
      'rc.conda': build('6.10rc1', 5),
    },
  }
  expect(await parseRepodata(inPieces(JSON.stringify(repodata)), 'linux-64', everything)).toMatchObject([
    { file: 'linux-64/best.conda' },
  ])
})

test('Release and repomd.xml are read or refused with a cause', async () => {
  const release = `Suite: stable\nArchitectures: all amd64\nAcquire-By-Hash: yes\nValid-Until: Sat, 01 Jan 2022 00:00:00 UTC\nSHA256:\n ${HASH}   12 main/Packages\n`
  expect(parseRelease(release)).toEqual({
    names: ['stable'],
    files: new Map([['main/Packages', { key: `sha256:${HASH}`, size: 12, hashPath: `main/by-hash/SHA256/${HASH}` }]]),
    acquireByHash: true,
    isNotAutomatic: false,
    separatesAll: true,
    validUntil: new Date('2022-01-01Z'),
  })
  await expectOnlyInputErrors(release, async (bytes) => parseRelease(bytes.toString()))
  const repomd = `<repomd><data type="primary"><checksum type="sha">${HASH.slice(24)}</checksum><location href="p.xml"/></data></repomd>`
  expect(await parseRepomd(inPieces(repomd))).toEqual({ file: 'p.xml', key: `sha1:${HASH.slice(24)}` })
  await expectOnlyInputErrors(repomd, (bytes) => parseRepomd(inPieces(bytes)))
})
