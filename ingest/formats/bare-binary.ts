import { sonameStem } from '@/lib/rocm/components'
import { entryOnDisk } from '../archives/entry'
import { openLinkedFile } from '../binary/host-file'
import { withFileReader } from '../bytes/reader'
import { withWorkspace } from '../binary/workspace'
import { binaryKindOf } from './binary-files'
import type { PackageFormat } from './package-format'

/** A library, a program, a code object or a kpack that the user named. In a folder it is part of the tree. */
export const bareBinary: PackageFormat = {
  name: 'elf',
  recognises: ({ name, head, named }) => named && binaryKindOf(name, head) !== null,
  nameOfFile: (fileName) => sonameStem(fileName).replace(/\.(hsaco|co|aks2|kpack)$/, ''),
  unpack: ({ path, name, head }, visit) =>
    withFileReader(path, async (file) => {
      await visit(entryOnDisk(name, file))
      const kind = binaryKindOf(name, head)
      const linked = kind === 'host' ? await withWorkspace(async (each) => openLinkedFile(name, file, each)) : null
      return {
        format: kind === 'host' ? 'elf' : kind === 'kpack' ? 'kpack' : 'code-object',
        // Two sonames of one library can stand in one release, so the name keeps the version.
        name: linked?.dynamic.soname ?? (bareBinary.nameOfFile(name) || name),
        version: '',
        namedByFile: true,
        downloadBytes: null,
      }
    }),
}
