import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect } from 'vitest'
import type { Format, Input } from '@/ingest/formats/format'
import { textFileFormats, textFolderFormats } from '@/ingest/formats/text-formats'
import { emptyContents, type Build, type Contents } from '@/lib/abi/facts'
import { InputError } from '@/lib/errors'

export type Files = Record<string, string | Buffer>

const scratch = mkdtempSync(join(tmpdir(), 'rocm-health-text-'))
afterAll(() => rmSync(scratch, { recursive: true, force: true }))

export function text(...lines: string[]): string {
  return `${lines.join('\n')}\n`
}

/** Returns the folder, which is a new one unless it is given. */
export function writeFiles(files: Files, folder = mkdtempSync(join(scratch, 'input-'))): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

export interface ReadOptions {
  bases?: Build[]
  named?: boolean
}

/** What the text formats find in a file or a folder. It is empty if none of them recognises it. */
export async function readPath(path: string, { bases = [], named = true }: ReadOptions = {}): Promise<Contents> {
  const baseBuild = async (name: string) => bases.find((build) => build.name === name) ?? null
  const read = async <I extends Input>(formats: Format<I>[], input: I) => {
    for (const format of formats) {
      if (await format.recognises(input)) return format.read(input, { baseBuild, progress() {} })
    }
  }
  const input = { path, name: basename(path), hash: async () => path }
  const found = statSync(path).isDirectory()
    ? await read(textFolderFormats, { ...input, files: readdirSync(path) })
    : await read(textFileFormats, { ...input, named, head: readFileSync(path).subarray(0, 2 ** 16) })
  return { ...emptyContents(), ...found }
}

export function readText(name: string, content: string | Buffer, options?: ReadOptions): Promise<Contents> {
  return readPath(join(writeFiles({ [name]: content }), name), options)
}

export async function readFolder(files: Files): Promise<Build> {
  return (await readPath(writeFiles(files))).builds[0]!
}

export function names(set: { items(): readonly { name: string }[] }): string[] {
  return set.items().map(({ name }) => name)
}

/** Comparable with `toEqual`: each set stands as its hash. Documents keep their blank lines, and are left out. */
export function facts(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (key, field) => (key === 'documents' ? undefined : field)))
}

export const WAYS_TO_SAVE: [string, (clean: string) => string][] = [
  ['CRLF', (clean) => clean.replaceAll('\n', '\r\n')],
  ['a byte-order mark', (clean) => `\uFEFF${clean}`],
  ['blank lines', (clean) => `\n${clean.replaceAll('\n', '\n\n')}`],
  ['trailing spaces', (clean) => clean.replaceAll('\n', ' \t\n')],
  ['no trailing spaces', (clean) => clean.replace(/ +$/gm, '')],
  ['no-break spaces', (clean) => clean.replaceAll(' ', '\u00A0')],
  ['colour codes', (clean) => clean.replace(/.+/g, '\x1B[32m$&\x1B[m')],
  ['no final newline', (clean) => clean.trimEnd()],
]

/** Cuts, alters and repeats parts of a sample. Each result must be read, or refused with an `InputError`. */
export async function expectOnlyInputErrors(sample: string | Buffer, read: (bytes: Buffer) => Promise<unknown>) {
  const original = Buffer.from(sample)
  const position = fc.nat(original.length)
  const insertion = fc.oneof(
    fc.uint8Array({ maxLength: 3 }),
    fc.constantFrom(...'\n "(){}[]<>&*@:;|-+#/\\', '9'.repeat(20)).map((piece) => Buffer.from(piece)),
    fc.tuple(position, fc.nat(200)).map(([start, length]) => original.subarray(start, start + length)),
  )
  const edits = fc.array(fc.tuple(position, fc.constantFrom(0, 1, 5, 40, Infinity), insertion), { maxLength: 3 })
  const property = fc.asyncProperty(edits, async (each) => {
    const altered = each.reduce(
      (bytes, [at, removed, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]),
      original,
    )
    await read(altered).catch((error) => expect(error).toBeInstanceOf(InputError))
  })
  await fc.assert(property, { seed: 1030, numRuns: 200 })
}
