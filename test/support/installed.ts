import { scanPaths } from '@/ingest/scan'
import type { Binary, Build } from '@/lib/facts'
import { debPackage } from '../fixtures/deb'
import { scratchSpace, type Files } from '../fixtures/files'

export interface Packed extends Partial<Pick<Build, 'format' | 'version' | 'binaries'>> {
  files?: Files
  /** Control fields, such as `Depends`. */
  fields?: Record<string, string>
  postinst?: string
  control?: Files
}

/** A package whose files, links and relations are scanned from a real deb, and whose binaries are given as facts. */
export async function packed(name: string, options: Packed = {}): Promise<Build> {
  const { binaries = [], format = 'deb', version = '6.4.0-1', fields, postinst, control } = options
  const standIn = ({ path }: Binary): [string, string] => [path, '#!/bin/true stands for a binary\n']
  const files = { ...Object.fromEntries(binaries.map(standIn)), ...options.files }
  const scratch = scratchSpace()
  try {
    const { builds } = await scanPaths([
      scratch.file('a.deb', debPackage({ name, version, files, fields, postinst, control })),
    ])
    return { ...builds[0]!, format, binaries }
  } finally {
    scratch.remove()
  }
}
