import { sonameStem } from '@/lib/rocm/components'
import { sortedDistinct } from '@/lib/collections'
import { librariesOf } from '@/lib/facts'
import { compareRocmVersions } from '@/lib/release/rocm-version'
import { inputFault } from '@/ingest/located'
import type { Disk, Item } from '@/ingest/formats/system/disk'
import { readBinary } from './read'
import type { Request } from './steps'

/** An environment's own libstdc++, or an old system's libc, is often older than what ROCm was built against. */
const VERSIONED = ['libc', 'libm', 'libstdc++', 'libgcc_s']

/** The symbol versions that the C and C++ runtimes define. The loader refuses a binary that asks for another. */
export class SystemVersions {
  private readonly defined = new Map<string, string[] | null>()

  constructor(private readonly disk: Disk) {}

  /** Newest first. */
  async lacking({ name, chain }: Request, item: Item): Promise<string[]> {
    if (!VERSIONED.includes(sonameStem(name))) return []
    if (!this.defined.has(item.path)) this.defined.set(item.path, await this.read(item))
    const defined = this.defined.get(item.path)
    const asked = (chain.at(-1)?.file.imports.items() ?? []).flatMap(
      ({ from, version }) => (from === name && version) || [],
    )
    const lacking = defined?.length ? asked.filter((version) => !defined.includes(version)) : []
    return sortedDistinct(lacking).sort((a, b) => compareRocmVersions(b, a))
  }

  private async read(item: Item): Promise<string[] | null> {
    try {
      return librariesOf(await readBinary(this.disk, item, {}))[0]?.symbolVersions ?? null
    } catch (error) {
      this.disk.refused.set(item.path, inputFault(error))
      return null
    }
  }
}
