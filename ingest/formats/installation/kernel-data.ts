import { ascendingDistinct, byPath, compareText, sortedDistinct, sortedGroups } from '@/lib/collections'
import type { Binary, KernelData } from '@/lib/facts'
import { textOf, type FileEntry } from '../../archives/entry'
import { tensileNames } from '../../binary/data-names'
import type { Elf } from '../../binary/elf'
import { registeredBundles, type PackedBundle } from '../../binary/kpack'
import { hasMagic } from '../../bytes/reader'

const LARGEST_SCRIPT = 2 ** 18
const SETS_ENVIRONMENT = /\.(c?sh|bash|fish|env|py|pth)$|(^|\/)(env(ironment)?\.d|env_vars\.d|modulefiles)\//
const VARIABLE = /\b(?:[A-Z]{1,20}_TENSILE_LIBPATH|ROCM_KPACK_PATH)/g

/** Each of those variables has one of these in its name. */
export const REDIRECTS = ['_TENSILE_LIBPATH', 'ROCM_KPACK_PATH']

/** Whether a file is a script that can set variables. */
export function mayRedirect({ path, size }: FileEntry, head: Buffer): boolean {
  return size <= LARGEST_SCRIPT && (hasMagic(head, '#!') || (SETS_ENVIRONMENT.test(path) && !head.includes(0)))
}

/** Gathers what tells how a package's binaries find the kernels that lie outside them. */
export class KernelDataFiles {
  private readonly indexes: NonNullable<KernelData['indexes']> = []
  private readonly found: Omit<KernelData, 'indexes'> = { loaders: [], registered: [], packed: [], variables: [] }

  addBinary({ path, kind, kpack }: Binary, elf: Elf): void {
    const names = kind === 'library' ? tensileNames(elf) : []
    if (names.length > 0) this.found.loaders.push({ path, names })
    if (kpack) this.found.registered.push({ path, bundles: registeredBundles(elf) })
  }

  addIndex(path: string, shards: string[]): void {
    if (shards.length > 0) this.indexes.push({ path, shards })
  }

  addKpack(path: string, held: PackedBundle[]): void {
    for (const [, group] of sortedGroups(held, ({ kernelName, target }) => `${kernelName} ${target}`)) {
      const [{ kernelName, target }] = group
      const bundles = ascendingDistinct(group.flatMap(({ bundle }) => bundle ?? []))
      this.found.packed.push({ path, kernelName, target, bundles })
    }
  }

  /** Takes the variables that a script names, and tells whether that used up its content. */
  async readScript(entry: FileEntry, head: Buffer): Promise<boolean> {
    if (!mayRedirect(entry, head)) return false
    this.addScript(await textOf(entry))
    return true
  }

  addFacts({ indexes, loaders, registered, packed, variables }: KernelData): void {
    this.indexes.push(...(indexes ?? []))
    this.found.loaders.push(...loaders)
    this.found.registered.push(...registered)
    this.found.packed.push(...packed)
    this.found.variables.push(...variables)
  }

  addScript(text: string): void {
    this.found.variables.push(...new Set(text.match(VARIABLE)))
  }

  facts(): KernelData {
    const { loaders, registered, packed, variables } = this.found
    return {
      loaders: loaders.toSorted(byPath),
      indexes: this.indexes.toSorted(byPath),
      registered: registered.toSorted(byPath),
      packed: packed.toSorted((a, b) => byPath(a, b) || compareText(a.kernelName, b.kernelName)),
      variables: sortedDistinct(variables),
    }
  }
}
