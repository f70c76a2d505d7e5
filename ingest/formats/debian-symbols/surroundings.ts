import { lstat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { looseLines, readBounded } from '@/ingest/text/lines'
import type { InputFile } from '../format'
import { architectureNamed, type Architecture } from './architectures'

/** What a symbols file's name, and the `control` or `changelog` beside it, say of its package. */
export interface Surroundings {
  name: string | undefined
  source: string | undefined
  version: string | undefined
  architecture: Architecture | undefined
}

/** `symbols` and `package.symbols`, each also with `.arch`, and dpkg's own `package:arch.symbols`. */
export const CONVENTIONAL_NAME = /^(?:([^:]+)(?::(\w+))?\.)?symbols(?:\.(\w+))?$/

/** Only plain files of the same folder are read, and none for an upload, whose folder is not the sender's. */
export async function readBeside(file: InputFile, name: string): Promise<Buffer | null> {
  if (basename(file.path) !== file.name || basename(name) !== name) return null
  const path = join(dirname(file.path), name)
  const status = await lstat(path).catch(() => null)
  return status?.isFile() ? readBounded(path) : null
}

export async function surroundingsOf(file: InputFile): Promise<Surroundings> {
  const [, name, qualifier, suffix] = CONVENTIONAL_NAME.exec(file.name) ?? []
  const linesOf = async (name: string): Promise<string[]> => looseLines((await readBeside(file, name)) ?? Buffer.of())
  const control = await linesOf('control')
  const field = (name: string): string | undefined =>
    control.map((line) => new RegExp(`^${name}:\\s*(\\S+)`).exec(line)?.[1]).find(Boolean)
  const changelog = (await linesOf('changelog')).find(Boolean) ?? ''
  const version = field('Version')
  return {
    name: name ?? field('Package'),
    source: field('Source'),
    version: version ?? /^\S+ \((\S+)\)/.exec(changelog)?.[1],
    // In a source package's control file, which has no version, the field lists every architecture that it builds on.
    architecture: architectureNamed(qualifier ?? suffix ?? (version && field('Architecture'))),
  }
}
